"""
Which of a flow's typed values are secrets. Chrome writes a password like any other text.

A secret that is kept is published, and a plain value that is dropped is only typed again, so doubt drops it.
"""

import re
from collections.abc import Sequence

from core.screen.elements import Element
from core.screen.text import fold
from procedures.imports.flows import FlowStep


def _any_of(words: str) -> re.Pattern[str]:
    """An underscore stands for a space, or for none."""
    return re.compile("|".join(fold(word).replace("_", r"\W?") for word in words.split()))


_SECRET = _any_of(
    r"""
    pass_(word|code|phrase|wd|wort|ord|key) \bpass\b \bpwd?\b \bpsw \bmdp\b secret \bpin\b token
    (api|access|private)_key \bt?otp\b \b[2m]fa\b cvc cvv card_number \bssn\b
    (security|verification|recovery|backup|authentication|one_time|sms)_code
    kennwort geheim sicherheitscode bestätigungscode mot_de_passe code_(confidentiel|de_vérification)
    contraseña contrasenya \bclave\b \bsenha\b palavra_passe código_de_(verifica|segur) parola_d.ordine
    \bparol[ae]?\b wachtwoord lösenord adgangskode kodeord salasana lykilorð has[łl]o \bheslo\b \bgeslo\b
    jelszó lozink zaporka slaptažod \bparool salasõna şifre kata_(sandi|laluan) mật_khẩu nenosiri
    пароль парола лозинка κωδικ[όο]ς_πρόσβασης συνθηματικ סיסמ كلمة_(ال)?(مرور|سر) الرقم_السري
    رمز_عبور گذرواژه
    پاس_ورڈ पासवर्ड পাসওয়ার্ড கடவுச்சொல் รหัสผ่าน 密码 密碼 口令 验证码 驗證碼 密钥 パスワード 暗証番号 認証コード
    비밀_번호 암호 인증_번호
    """
)
_SIGNING_IN = _any_of(
    r"""
    \b(log|sign)_[io]n\b \bo?auth\d?\b authenticat \bsso\b \bsaml \badfs\b anmeld einloggen connexion
    se_connecter iniciar_sesi[óo]n iniciar_sessão \baccedi\b inloggen logga_in zaloguj přihl[áa]s
    kirjaudu giriş войти \bвход увійти تسجيل_الدخول 登录 登入 ログイン サインイン 로그인 đăng_nhập
    """
)
_USER_NAME = _any_of(
    r"""
    user_(name|id) \buser\b \blogin benutzer identifiant utilisateur usu[aá]rio utente gebruiker användar
    użytkownik uživatel kullanıcı логин пользовател المستخدم 用户名 账号 帳號 ユーザー 아이디
    """
)
_IDENTITY = _any_of(
    r"""
    mail courriel correo name \bnom\b nombre phone account company tenant domain workspace organi[sz]ation
    почта البريد 邮箱 手机 メール 이메일
    """
)
_EMAIL = re.compile(r"[^@\s]+@[\w-]+(\.[\w-]+)+")
_LIKE_A_PASSWORD = re.compile(r"(?=.*[^\W\d])(?=.*[\d!#$%&*?])\S{6,}")


def names_a_secret(text: str) -> bool:
    return _SECRET.search(_words(text)) is not None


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
            was_a_sign_in, is_a_sign_in = is_a_sign_in, bool(_SIGNING_IN.search(_words(page)))
            if not (was_a_sign_in and is_a_sign_in):
                typed, is_done = [], False
    # The same again, in a field that asks to confirm it.
    values = {steps[at].value for at in found if len(steps[at].value) > 3}
    return found | {at for at, step in enumerate(steps) if step.type == "change" and step.value in values}


def _is_secret(step: FlowStep, earlier: list[FlowStep], is_a_sign_in: bool, is_done: bool) -> bool:
    element, words = (step.control and step.control.element) or Element(), _about(step)
    if names_a_secret(" ".join(step.ways)) or _SECRET.search(fold(element.label)):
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
    return _words(" ".join([element.label, *(element.attrs or {}).values()]))


def _words(text: str) -> str:
    return fold(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text))
