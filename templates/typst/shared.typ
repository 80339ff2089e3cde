#let data = json("data.json")
#let (ink, muted, rule, wash) = (rgb("#1b1b22"), rgb("#5f5f6e"), rgb("#c9c9d3"), rgb("#f3f3f6"))

#let language = (
  lang: sys.inputs.language,
  region: if sys.inputs.region != "" { sys.inputs.region },
  dir: if sys.inputs.direction == "rtl" { rtl } else { ltr },
)
#let han = (ja: "Noto Sans JP", ko: "Noto Sans KR").at(sys.inputs.han, default: "Noto Sans SC")
// A character that none of these has is taken from any other font.
#let fonts = (
  "Noto Sans", han, "Noto Sans SC", "Noto Sans KR", "Noto Sans Arabic", "Noto Sans Hebrew",
  "Noto Sans Symbols", "Noto Sans Symbols 2", "Noto Sans Math", "Noto Emoji",
)

#let directed(is-right-to-left, body) = {
  set text(dir: if is-right-to-left { rtl } else { ltr })
  block(width: 100%, body)
}

// The fonts for Chinese, Japanese and Korean come in one weight.
#let bold(body) = {
  show regex("[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]+"): it => context text(stroke: 0.025em + text.fill, it)
  strong(body)
}
