"""Detection of secrets among a flow's typed values. Chrome records a password like any other text.

A doubtful value counts as a secret: a kept secret gets published, but a dropped value is only retyped.
"""

import re
from collections.abc import Sequence

from core.language.secret_words import as_words, compile_words, names_a_secret
from core.screen.elements import Element
from procedures.imports.flows import FlowStep

_SIGNING_IN_WORDS = r"""
    \b(log|sign)_[io]n\b \bo?auth\d?\b authenticat \bsso\b \bsaml \badfs\b anmeld einloggen
    connexion se_connecter iniciar_sesi[óo]n iniciar_sessão \baccedi\b inloggen logga_in zaloguj
    přihl[áa]s kirjaudu giriş войти \bвход увійти تسجيل_الدخول 登录 登入 ログイン サインイン 로그인 đăng_nhập
"""
_SIGNING_IN = compile_words(_SIGNING_IN_WORDS.split())
_USER_NAME_WORDS = r"""
    user_(name|id) \buser\b \blogin benutzer identifiant utilisateur usu[aá]rio utente gebruiker
    användar użytkownik uživatel kullanıcı логин пользовател المستخدم 用户名 账号 帳號 ユーザー 아이디
"""
_USER_NAME = compile_words(_USER_NAME_WORDS.split())
_IDENTITY_WORDS = r"""
    mail courriel correo name \bnom\b nombre phone account company tenant domain workspace
    organi[sz]ation почта البريد 邮箱 手机 メール 이메일
"""
_IDENTITY = compile_words(_IDENTITY_WORDS.split())
_EMAIL = re.compile(r"[^@\s]+@[\w-]+(\.[\w-]+)+")
_LIKE_A_PASSWORD = re.compile(r"(?=.*[^\W\d])(?=.*[\d!#$%&*?])\S{6,}")


def find_secrets(steps: Sequence[FlowStep]) -> set[int]:
    """Return the indexes of the steps that type a secret."""
    found, typed = set[int](), list[FlowStep]()
    is_a_sign_in = is_done = False
    for at, step in enumerate(steps):
        if step.type == "change" and step.control:
            earlier = [each for each in typed if each.locators != step.locators]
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
    # The same value may be typed again, in a field that confirms it.
    values = {steps[at].value for at in found if len(steps[at].value) > 3}
    return found | {at for at, step in enumerate(steps) if step.type == "change" and step.value in values}


def _is_secret(step: FlowStep, earlier: list[FlowStep], is_a_sign_in: bool, is_done: bool) -> bool:
    element, words = (step.control and step.control.element) or Element(), _control_words(step)
    if names_a_secret(" ".join(step.locators)) or names_a_secret(element.label):
        return True
    is_an_address = _EMAIL.fullmatch(step.value) is not None and not earlier
    if element.tag in ("select", "textarea") or is_an_address or not step.value:
        return False
    if (_USER_NAME.search(words) and not earlier) or _IDENTITY.search(words):
        return False
    if element.label:
        return is_a_sign_in and not is_done and not _USER_NAME.search(words)
    follows_a_user = bool(earlier) and _USER_NAME.search(_control_words(earlier[-1])) is not None
    is_nameless = re.search(r"[^\W\d]{3}", words) is None
    is_odd = _LIKE_A_PASSWORD.fullmatch(step.value) is not None and not _EMAIL.fullmatch(step.value)
    return is_a_sign_in or follows_a_user or (is_nameless and is_odd)


def _next_button(steps: Sequence[FlowStep], at: int) -> str:
    """Return the label of the button that submits the form, if it is clicked within a few steps."""
    ahead = [each for each in steps[at + 1 : at + 12] if each.type not in ("keyDown", "keyUp")][:4]
    fields = [each.locators for each in ahead if each.type == "change"]
    buttons = (each for each in ahead if each.type == "click" and each.locators not in fields)
    return next(map(_control_words, buttons), "")


def _control_words(step: FlowStep) -> str:
    """Return the words in the control's own label and attributes, without those of its ancestors."""
    element = (step.control and step.control.element) or Element()
    return as_words(" ".join([element.label, *(element.attrs or {}).values()]))
