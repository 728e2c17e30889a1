"""The random choices of one table."""

import random
import string


class Draws(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.offset = self.getrandbits(30)  # decides which words are the common ones
        self.flatness = self.pick((2, 5, 15, 50))

    def chance(self, share):
        return self.random() < share

    def pick(self, items):
        return items[int(self.random() * len(items))]

    def one(self, options):
        """One of the options in "a|b|c"."""
        return self.pick(options.split("|"))

    def between(self, low, high):
        return low + int(self.random() * (high - low + 1))

    def spread(self, low, high):
        """A number that is uniform on a logarithmic scale."""
        return low * (high / low) ** self.random()

    def zipf(self, items):
        rank = int(self.flatness * ((len(items) / self.flatness + 1) ** self.random() - 1))
        return items[(rank + self.offset) % len(items)]

    def some(self, items, share):
        return [item for item in items if self.random() < share]

    def digits(self, count):
        return str(int(self.random() * 10**count)).zfill(count)

    def letters(self, count):
        return "".join(self.choices(string.ascii_uppercase, k=count))

    def code(self, pattern):
        """The pattern with a digit for each # and a capital for each ?."""
        alphabets = {"#": string.digits, "?": string.ascii_uppercase}
        return "".join([self.pick(alphabets[c]) if c in alphabets else c for c in pattern])

    def date(self, first, last):
        return f"{self.between(first, last)}-{self.between(1, 12):02}-{self.between(1, 28):02}"

    def time(self):
        return f"{self.between(0, 23):02}:{self.between(0, 59):02}:{self.between(0, 59):02}"
