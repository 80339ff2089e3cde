"""
Which of a flow's typed values are secrets. Chrome writes a password like any other text.

A secret that is kept is published, and a plain value that is dropped is only typed again, so doubt drops it.
"""

import re
from collections.abc import Sequence

from core.language.secret_words import any_of, as_words, names_a_secret
from core.screen.elements import Element
from procedures.imports.flows import FlowStep

_SIGNING_IN = any_of(
    [
        r"\b(log|sign)_[io]n\b",
        r"\bo?auth\d?\b",
        r"authenticat",
        r"\bsso\b",
        r"\bsaml",
        r"\badfs\b",
        r"anmeld",
        r"einloggen",
        r"connexion",
        r"se_connecter",
        r"iniciar_sesi[óo]n",
        r"iniciar_sessão",
        r"\baccedi\b",
        r"inloggen",
        r"logga_in",
        r"zaloguj",
        r"přihl[áa]s",
        r"kirjaudu",
        r"giriş",
        r"войти",
        r"\bвход",
        r"увійти",
        r"تسجيل_الدخول",
        r"登录",
        r"登入",
        r"ログイン",
        r"サインイン",
        r"로그인",
        r"đăng_nhập",
    ]
)
_USER_NAME = any_of(
    [
        r"user_(name|id)",
        r"\buser\b",
        r"\blogin",
        r"benutzer",
        r"identifiant",
        r"utilisateur",
        r"usu[aá]rio",
        r"utente",
        r"gebruiker",
        r"användar",
        r"użytkownik",
        r"uživatel",
        r"kullanıcı",
        r"логин",
        r"пользовател",
        r"المستخدم",
        r"用户名",
        r"账号",
        r"帳號",
        r"ユーザー",
        r"아이디",
    ]
)
_IDENTITY = any_of(
    [
        r"mail",
        r"courriel",
        r"correo",
        r"name",
        r"\bnom\b",
        r"nombre",
        r"phone",
        r"account",
        r"company",
        r"tenant",
        r"domain",
        r"workspace",
        r"organi[sz]ation",
        r"почта",
        r"البريد",
        r"邮箱",
        r"手机",
        r"メール",
        r"이메일",
    ]
)
_EMAIL = re.compile(r"[^@\s]+@[\w-]+(\.[\w-]+)+")
_LIKE_A_PASSWORD = re.compile(r"(?=.*[^\W\d])(?=.*[\d!#$%&*?])\S{6,}")


def secrets_in(steps: Sequence[FlowStep]) -> set[int]:
    """The places of the steps that type one."""
    found, typed = set[int](), list[FlowStep]()
    is_a_sign_in = is_done = False
    for at, step in enumerate(steps):
        if step.type == "change" and step.control:
            earlier = [each for each in typed if each.ways != step.ways]
            is_sent_to_sign_in = bool(_SIGNING_IN.search(_next_button(steps, at)))
            if _is_secret(step, earlier, is_a_sign_in or is_sent_to_sign_in, is_done):
                found.add(at)
            typed.append(step)
        elif at - 1 in found or (typed and step.key == "Enter" and found):
            # An app may keep the address of its sign-in page afterwards.
            is_done = is_done or step.type == "click" or step.key == "Enter"
        pages = [step.url, *(f"{each.url or ''} {each.title or ''}" for each in step.asserted)]
        if page := re.sub(r"\?\S*", "", " ".join(pages)).strip():
            was_a_sign_in, is_a_sign_in = is_a_sign_in, bool(_SIGNING_IN.search(as_words(page)))
            if not (was_a_sign_in and is_a_sign_in):
                typed, is_done = [], False
    # The same again, in a field that asks to confirm it.
    values = {steps[at].value for at in found if len(steps[at].value) > 3}
    return found | {at for at, step in enumerate(steps) if step.type == "change" and step.value in values}


def _is_secret(step: FlowStep, earlier: list[FlowStep], is_a_sign_in: bool, is_done: bool) -> bool:
    element, words = (step.control and step.control.element) or Element(), _about(step)
    if names_a_secret(" ".join(step.ways)) or names_a_secret(element.label):
        return True
    is_an_address = _EMAIL.fullmatch(step.value) is not None and not earlier
    if element.tag in ("select", "textarea") or is_an_address or not step.value:
        return False
    if (_USER_NAME.search(words) and not earlier) or _IDENTITY.search(words):
        return False
    if element.label:
        return is_a_sign_in and not is_done and not _USER_NAME.search(words)
    follows_a_user = bool(earlier) and _USER_NAME.search(_about(earlier[-1])) is not None
    is_nameless = re.search(r"[^\W\d]{3}", words) is None
    is_odd = _LIKE_A_PASSWORD.fullmatch(step.value) is not None and not _EMAIL.fullmatch(step.value)
    return is_a_sign_in or follows_a_user or (is_nameless and is_odd)


def _next_button(steps: Sequence[FlowStep], at: int) -> str:
    """What is clicked to send the form, if that comes within a sign-in form's few steps."""
    ahead = [each for each in steps[at + 1 : at + 12] if each.type not in ("keyDown", "keyUp")][:4]
    fields = [each.ways for each in ahead if each.type == "change"]
    return next((_about(each) for each in ahead if each.type == "click" and each.ways not in fields), "")


def _about(step: FlowStep) -> str:
    """Its control's own label and names, without those of its ancestors."""
    element = (step.control and step.control.element) or Element()
    return as_words(" ".join([element.label, *(element.attrs or {}).values()]))
