"""Ways to print dates, phone numbers and amounts, which recipes keep in one plain form."""

_MONTHS = "January February March April May June July August September October November December".split()

FORMATS = {
    "date": (
        *["{y}-{m}-{d}"] * 4,
        *("{y}{m}{d}", "{d}/{m}/{y}", "{m}/{d}/{y}", "{d}.{m}.{y}", "{y}/{m}/{d}"),
        *("{day} {month} {y}", "{month:.3} {day}, {y}", "{d}-{month:.3}-{y}"),
    ),
    "phone": ("{}{}{}", "{}-{}-{}", "({}) {}-{}", "{} {} {}", "{}.{}.{}", "+1 {} {} {}", "0{} {}{}", "{}/{}-{}"),
    "amount": ("{:.2f}", "{:.2f}", "{:.2f}", "${:,.2f}", "{:.10g}", "{:,.2f}"),
}
FORMATS["price"] = FORMATS["amount"]


def printed(kind, pattern, value):
    if kind == "phone":
        return pattern.format(value[:3], value[3:-4], value[-4:])
    if kind == "date":
        y, m, d = value.split("-")
        return pattern.format(y=y, m=m, d=d, day=int(d), month=_MONTHS[(int(m) - 1) % 12])
    return pattern.format(float(value))
