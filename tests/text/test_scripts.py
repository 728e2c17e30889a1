"""Standard spellings of one name get one form, and different names keep different ones."""

import random

import polars as pl
import pytest

from strsim import compare_documents
from strsim.matcher.prepare.fields import Cleaning
from strsim.text.kinds import kind_of


def forms(values, kind="name"):
    return Cleaning().comparable(pl.Series(values), kind, {})[0].to_list()


@pytest.mark.parametrize(
    "spellings",
    [
        ("廣州龍騰貿易有限責任公司", "广州龙腾贸易有限公司", "广州 龙腾 贸易"),
        ("渡邊鐵工(株)", "株式會社 渡辺鉄工", "㈱渡邉鉄工"),
        ("髙﨑", "高崎"),
        ("ひかり がす", "ヒカリ ガス", "ﾋｶﾘ ｶﾞｽ"),
        ("栄町二丁目二十番地一", "栄町2-20-1", "栄町２丁目２０番１号", "栄町2ー20ー1"),
        ("第一百二十八中学", "第128中学", "第一二八中学"),
        ("㈜새봄식품", "새봄 식품 주식회사", "주식회사새봄식품"),
        ("فاطِمَة أحمـد", "فاطمه احمد"),
        ("عبد الله مصطفى", "عبدالله مصطفي"),
        ("پلاک ۱۲", "پلاك ١٢", "پلاک 12"),
        ("Ahornweg 3", "Ahorn-Weg 3"),
        ("Goethestraße", "Goethe Strasse"),
        ("Avenida del Mar 5", "Avda. del Mar, 5"),
        ("Piazza Dante 2", "P.za Dante, 2"),
        ("улица Мира, 7", "ул. Мира 7"),
        ("Rossi Vini Società per Azioni", "ROSSI VINI S.p.A."),
        ("Nowak Spółka z ograniczoną odpowiedzialnością", "Nowak Sp. z o.o."),
        ("Общество с ограниченной ответственностью «Берёзка»", "ООО Березка"),
        ("Rice 0.5 kg", "Rice 500g", "Rice, 0,5KG", "Rice 500 grams"),
        ("Juice 1.5L", "Juice 1,500 ml", "Juice 1.500 ml", "Juice 150cl"),
        ("Oil 2 l 1 kg", "Oil 2 000 ml 1000g"),
        ("牛奶１Ｌ装", "牛奶1000毫升装"),
        ("Flour 2 lb", "Flour 32oz"),
    ],
)
def test_spellings_of_one_name_get_one_form(spellings):
    assert len(set(forms(spellings))) == 1


@pytest.mark.parametrize(
    "values",
    [
        ("栄町二丁目二十番地一", "栄町2-2-1", "栄町22-1", "栄町2-21"),
        ("1号楼", "1楼"),
        ("欠", "缺"),
        ("Rice 5 kg", "Rice 0.5 kg", "Rice 5 g", "Rice 5 l", "Rice 50 g"),
        ("Ana Piazza", "Ana Plaza"),
        ("Ahornweg 3", "Ahornstraße 3"),
        ("Smith, A. G.", "Smith, N. V."),
        ("Иван", "Ivan"),  # romanising is only evidence
    ],
)
def test_different_names_keep_different_forms(values):
    assert len(set(forms(values))) == len(values)


def test_every_chinese_numeral_is_its_number():
    def spelled(number):
        digits = zip(str(number)[::-1], ["", "十", "百", "千"], strict=False)
        return "".join("〇一二三四五六七八九"[int(digit)] + power for digit, power in [*digits][::-1] if digit != "0")

    numbers = [*range(1, 130), *random.Random(0).sample(range(10_000), 200)]
    assert forms([f"第{spelled(number)}队" for number in numbers]) == [f"第{number}队" for number in numbers]


def test_a_column_of_sizes_is_not_one_of_codes():
    assert kind_of(pl.Series(["1L", "500 ml", "2 kg"])) == "name"
    assert kind_of(pl.Series(["1012 CM", "3511 AB", "9712 XZ"])) == "code"


def test_documents_are_compared_across_forms_and_keep_their_offsets():
    old = "這條鐵路連接東部與西部的幾個縣，運輸業發達以後，當地農產品的銷售範圍擴大，"
    old += "經濟顯著增長，許多學生也選擇離開家鄉到遠處讀書"
    new = "这条铁路连接东部与西部的几个县，运输业发达以后，当地农产品的销售范围扩大，"
    new += "经济显著增长，许多学生也选择离开家乡到远处读书"
    passages = compare_documents([f"春天。{old}", new]).passages
    assert passages.select(pl.nth(2, 3, 4, 5)).rows() == [(3, 3 + len(old), 0, len(new))]
