"""A control that may write is found only if its label is unchanged. The pairs are model-labelled."""

import pytest

from core.language.counts import has_an_amount
from core.protocol.resolving import Search
from core.resolver import find_element, with_lookalikes
from core.screen.elements import READ_TEXT, Element, Screen
from core.screen.targets import OcrAnchor, Target, VisionAnchor
from tests.support.builders import on

pytestmark = pytest.mark.usefixtures("word_lists")

BOX = (600, 200, 90, 32)
OTHERS = [Element(role="link", name="Start", attrs={"href": "/"}, rect_px=(20, 20, 60, 20))]

DIFFERENT = {
    "pl": "Usuń/Usuń wszystko; Zapisz/Nie zapisuj; "
    "Usuń/Usuń na zawsze; Zapisz/Zapisz i zamknij; Zapłać 40/Zapłać 400",
    "nl": "Opslaan/Niet opslaan; Verwijderen/Alles verwijderen; Koppelen/Ontkoppelen; Betalen 40/Betalen 45",
    "fr": "Publier/Dépublier; "
    "Envoyer/Ne pas envoyer; Supprimer/Supprimer définitivement; Payer 40 euros/Payer 90 euros",
    "es": "Guardar/Guardar y salir; Bloquear/Desbloquear; Eliminar todo/Eliminar; Enviar/No enviar",
    "de": "Zuordnen/Nicht zuordnen; "
    "Anmelden/Abmelden; Rechnung 7 löschen/Rechnung 8 löschen; Löschen/Entfernen",
    "sv": "Spara/Spara inte; Spara/Spåra; Radera/Radera alla; Registrera/Avregistrera",
    "fi": "Poista/Poista kaikki; Tallenna/Älä tallenna; Tallenna ja sulje/Tallenna",
    "cs": "Uložit/Neukládat; Odeslat/Neodeslat; Smazat/Smazat trvale",
    "tr": "Kaydet/Kaydetme; Sil/Tümünü sil; Gönderilsin/Gönderilmesin; Sil/Kalıcı olarak sil",
    "ru": "Удалить/Удалить все; "
    "Сохранить/Не сохранять; Заблокировать/Разблокировать; Удалить/Удалить навсегда",
    "el": "Διαγραφή/Διαγραφή όλων; Ενεργοποίηση/Απενεργοποίηση; Αποθήκευση/Αποθήκευση και κλείσιμο",
    "ja": "削除/すべて削除; 保存する/保存しない; 保存/保存して閉じる; "
    "公開/非公開; 削除/完全に削除; バスを削除/パスを削除; "
    "40円を支払う/400円を支払う; 7番を削除/8番を削除",
    "zh": "删除/删除全部; 保存/暂不保存; 发布/撤回发布; 提交/提交并新建; 删除第3条/删除第4条",
    "ko": "삭제/모두 삭제; 저장/저장 안 함; 활성화/비활성화; 저장/저장 후 닫기",
    "th": "ลบ/ลบทั้งหมด; บันทึก/ไม่บันทึก; เปิด/ปิด; ลบข่าว/ลบข้าว",
    "hi": "हटाएँ/सभी हटाएँ; सहेजें/न सहेजें; स्वीकार करें/अस्वीकार करें; दिन चुनें/दान चुनें",
    "vi": "Xóa/Xóa tất cả; Lưu/Không lưu; Bán/Bàn; Khóa/Mở khóa",
    "id": "Hapus/Hapus semua; Aktifkan/Nonaktifkan; Simpan/Jangan simpan",
    "sw": "Futa/Usifute; Ninakubali/Sikubali; Itatumwa/Haitatumwa",
    "ar": "حذف/حذف نهائي; حفظ/حفظ وإغلاق; نشر/إلغاء النشر; ادفع ٤٠/ادفع ٤٠٠",
    "he": "מחק/מחק הכול; שמור/אל תשמור; מחק/מחק לצמיתות",
    "fa": "ذخیره شود/ذخیره نشود; حذف/حذف همه; فعال/غیرفعال",
    "en": "Save/Save changes; Delete/Remove; Save/Apply; "
    "Pay 40/Pay 400; Pay 1.5/Pay 15; Pay ($40)/Pay ($90); "
    "Delete invoice 7/Delete invoice 8; Delete/Delete 40; Adjust +5/Adjust -5; Vote 👍/Vote 👎; Save/Save +; "
    "Close year (2025)/Close year (2026); Plan A/Plan B; Delete/Delete A, B; Add 5/Add 5%; Pay $5/Pay €5",
}
SAME = {
    "case": "Usuń/USUŃ; Удалить/УДАЛИТЬ; Sil/SİL; "
    "Kaldır/KALDIR; Schließen/SCHLIESSEN; Διαγραφή/ΔΙΑΓΡΑΦΗ; Créer/CREER",
    "punctuation": "Opslaan/Opslaan…; Enviar/¡Enviar!; "
    "削除/「削除」; Envoyer/Envoyer !; Check-in/Check in; מחק/מחק.",
    "count": "Usuń (3)/Usuń (12); Usuń/Usuń (2); "
    "削除（3）/削除（12）; حذف (٣)/حذف (١٢); 삭제 [1]/삭제 [1,204]",
    "width and encoding": "ＯＫ/OK; ｺﾋﾟｰ/コピー; Usuń/Usun\u0301; حفظ/\u200fحفـظ; حفظ/حِفْظ",
    "shortcut": "Zapisz/Zapisz (Ctrl+S); Zapisz ⌘S/Zapisz Ctrl+S; 保存/保存(S)",
    "picture": "Zapisz/💾 Zapisz; Dodaj/+ Dodaj; Wyślij/Wyślij →",
}


def pairs(table):
    cases = [pair.split("/") for text in table.values() for pair in text.split("; ")]
    return pytest.mark.parametrize(("old", "new"), cases)


def button(name, rect=BOX, **attrs):
    place = {"xpath": "/html[1]/body[1]/form[1]/button[1]", "rect_px": rect}
    return Element(tag="button", role="button", name=name, attrs={"class": "btn"} | attrs, **place)


def bare(name):
    return Element(role="button", name=name)


def with_id(name):
    return button(name, id="action", **{"data-testid": "action"})


def find(old, *live, then=None, now=None):
    target = (old if isinstance(old, Target) else on(old)).replace(language=then)
    return find_element(target, Screen(elements=[*live, *OTHERS], language=now), careful=True)


def alone(element):
    return with_lookalikes(on(element), Screen(elements=[element, *OTHERS]))


@pairs(DIFFERENT)
def test_a_label_that_says_something_else_is_not_found(old, new):
    for described in (bare, button, with_id):
        for one, other in ((old, new), (new, old)):
            assert find(described(one), described(other), then="xx", now="xx").status != "found"
    assert find(alone(button(old)), button(new)).status != "found" or has_an_amount(old)
    assert Search(target=on(with_id(old)), elements=[with_id(new)]).answer().status != "found"


@pairs(DIFFERENT)
def test_the_recorded_label_is_found_beside_the_one_that_took_its_place(old, new):
    moved = button(old, (900, 200, 90, 32)).replace(xpath="/html[1]/body[1]/form[1]/button[2]")
    assert find(button(old), button(new), moved).index == 1


@pairs(SAME)
def test_case_counts_and_punctuation_may_differ(old, new):
    for described in (bare, button, with_id):
        assert find(described(old), described(new)).index == 0
        assert find(described(new), described(old)).index == 0


def test_another_label_is_offered_to_a_person():
    answer = find(with_id("Usuń"), with_id("Usuń wszystko"))
    assert (answer.status, answer.candidates[0].index) == ("ambiguous", 0)
    assert answer.candidates[0].reason.endswith("It has another label.")


def test_a_label_that_a_person_has_confirmed_is_found():
    assert find(on(button("Skasuj")).replace(alternatives=[on(button("Usuń"))]), button("Usuń")).index == 0


def test_a_records_own_page_may_have_another_amount():
    assert find(alone(button("Zapłać €40")), button("Zapłać €55")).index == 0
    assert find(alone(button("Zapłać €40")), button("Zwróć €40")).status != "found"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (button("Usuń", title="Usuwanie"), button("Usuń wszystko", title="Usuwanie")),
        (button("Usuń", title="Usuń wpis"), button("Usuń", title="Usuń wszystkie wpisy")),
        (button("Usuń").replace(text="Usuń"), button("Usuń").replace(text="Usuń wszystko")),
        (button("Usuń").replace(text="Usuń"), button("Usuń wszystko").replace(text="Usuń")),
        (button("Usuń", **{"aria-label": "Usuń"}), button("Usuń", **{"aria-label": "Nie usuwaj"})),
        (
            Target(dom=button(None).replace(text="Usuń"), a11y=bare("Kosz")),
            button("Kosz").replace(text="Usuń wszystko"),
        ),
        (button(None, id="go", icon="kosz"), button(None, id="go", icon="kosz-wszystko")),
        (button(None, id="go", icon="kosz"), button("Usuń wszystko", id="go")),
        (with_id("Usuń"), with_id(None)),
    ],
)
def test_what_stayed_does_not_excuse_what_changed(old, new):
    assert find(old, new).status != "found"


def test_a_name_and_a_text_that_both_stayed_are_found():
    target = Target(dom=button(None).replace(text="Usuń"), a11y=bare("Kosz"))
    assert find(target, button("Kosz").replace(text="Usuń")).index == 0


def test_pixels_do_not_excuse_a_changed_label():
    def line(text):
        return Element(tag=READ_TEXT, text=text, rect_px=BOX)

    read = Target(ocr=OcrAnchor(text="Opslaan", rect_px=BOX))
    assert find(read, line("Ops1aan")).index == 0
    assert find(read, line("Niet opslaan")).status != "found"
    beside = Target(dom=button("Usuń"), ocr=OcrAnchor(text="Start", rect_px=(20, 20, 60, 20)))
    assert find(beside, button("Usuń wszystko")).status != "found"
    shape = Target(dom=button("Usuń"), vision=VisionAnchor(rect_px=BOX, confidence=0.99))
    assert find(shape, Element(rect_px=BOX, confidence=0.99)).status != "found"


def test_a_dialogs_button_is_not_the_pages():
    assert find(button("Usuń").replace(dialog="Na pewno?"), button("Usuń")).status != "found"
    yes = button("Tak")
    assert find(yes.replace(nearby="Profil"), yes.replace(dialog="Ciasteczka")).status != "found"


def sends(name, address="/wpisy/7/usun", **attrs):
    return button(name, **{"form-method": "post", "form-action": address}, **attrs)


def link(name, href="/wpisy/7", **attrs):
    return button(name, href=href, **attrs).replace(tag="a", role="link")


POSTS = {"form-method": "post"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (with_id("Usuń"), with_id("削除")),
        (sends("Usuń", id="usun"), sends("削除", "/wpisy/8/usun", id="usun")),
        (sends("Zapisz").replace(attrs={"name": "commit"}), sends("حفظ").replace(attrs={"name": "commit"})),
        (link("Usuń", **POSTS), link("削除", **POSTS)),
        (alone(link("Usuń", **POSTS)), link("削除", "/wpisy/8", **POSTS)),
    ],
)
def test_the_code_vouches_only_on_a_page_in_another_language(old, new):
    assert find(old, new, then="pl", now="ja").index == 0
    for then, now in (("pl", "pl"), ("pl-PL", "PL"), ("pl", None), (None, "ja"), ("pl", "und")):
        assert find(old, new, then=then, now=now).status != "found"


@pytest.mark.parametrize(
    ("old", "live"),
    [
        (button("Usuń"), [button("削除")]),
        (sends("Usuń"), [sends("削除")]),
        (button("Usuń", id="ember412"), [button("削除", id="ember412")]),
        (sends("Usuń", id="usun"), [sends("削除", "/wpisy/usun-wszystko", id="usun")]),
        (link("Usuń", **POSTS), [link("表示")]),
        (link("Usuń", "/wpisy?op=usun"), [link("全削除", "/wpisy?op=wszystko")]),
        (link("Usuń", "#"), [link("削除", "#")]),
        (link("Usuń"), [link("削除"), link("表示").replace(xpath=None, rect_px=None)]),
        (
            button("Usuń", **{"data-qa": "a"}),
            [button("削除", **{"data-qa": "a"}), bare("保存").replace(attrs={"data-qa": "a"})],
        ),
    ],
)
def test_another_language_alone_does_not_vouch(old, live):
    assert find(old, *live, then="pl", now="ja").status != "found"
