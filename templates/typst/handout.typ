// A guide or a collection, as `procedures/exports/pdf.py` describes it.
#import "shared.typ": *
#let accent = rgb(data.colour)
#let callouts = (warning: rgb("#fff0d1"), tip: rgb("#e2f6e9"), note: wash)

#set document(title: data.title)
#set page(paper: "a4", margin: (x: 18mm, top: 20mm, bottom: 22mm), footer: context {
  set text(size: 8.5pt, fill: muted)
  grid(columns: (1fr, auto), column-gutter: 1em, data.footer, counter(page).display("1 / 1", both: true))
})
#set text(font: fonts, ..language, size: 11pt, fill: ink)
#set par(spacing: 0.95em)
#show link: it => text(fill: accent, underline(offset: 0.15em, it))
#show outline: it => { show underline: each => each.body; it }
#show heading: it => block(above: 1.5em, below: 0.8em, sticky: true, bold(it.body))
#show heading.where(level: 1): set text(size: 22pt)
#show heading.where(level: 2): set text(size: 14pt)
#show heading.where(level: 3): set text(size: 11.5pt)
#show raw: set text(font: ("Noto Sans Mono", ..fonts), size: 9.5pt)
// A long address or key would otherwise run off the page.
#let breakable(word) = word.text.clusters().map(box).join()
#show regex("[!-~]{40,}"): breakable

#let ruled(header, ..rows) = {
  let is-wide = header.len() > 6
  set text(size: if is-wide { 7.5pt } else { 10pt })
  // A word that is wider than its column would print over the next.
  let most = calc.quo(if is-wide { 100 } else { 80 }, header.len())
  show regex("[!-ԯ]{" + str(calc.max(most, 2)) + ",}"): breakable
  table(
    columns: header.len(), stroke: 0.5pt + rule, inset: if is-wide { 3pt } else { 5pt }, align: start,
    fill: (_, row) => if row == 0 { wash },
    table.header(..header.map(bold)), ..rows.pos().flatten(),
  )
}

#let element(it) = {
  if type(it) == str { return it }
  let (tag, children) = (it.tag, it.at("children", default: ()))
  let inner(each) = [#each.children.map(element).join()]
  if tag == "ul" { return list(..children.map(inner), spacing: 0.75em) }
  if tag == "ol" { return enum(start: it.start, numbering: it.at("numbering", default: "1") + ".", ..children.map(inner), spacing: 0.75em) }
  if tag == "pre" {
    return block(width: 100%, fill: wash, inset: 8pt, radius: 4pt, text(dir: ltr, raw(children.first().children.join(default: ""), block: true)))
  }
  if tag == "table" { return ruled(..children.first().children.map(row => row.children.map(inner))) }
  if tag == "code" { return highlight(fill: wash, extent: 1pt, raw(children.join())) }
  let body = inner(it)
  let styles = (b: bold, i: emph, s: strike, sup: super, sub: sub, p: par, h3: heading.with(level: 3, outlined: false), h4: heading.with(level: 3, outlined: false))
  if tag in styles { styles.at(tag)(body) }
  else if tag == "a" { link(it.href, body) }
  else if tag == "br" { linebreak() }
  else {
    context {
      let side = if text.dir == rtl { "right" } else { "left" }
      block(stroke: ((side): 2pt + rule), inset: ((side): 9pt, y: 3pt), body)
    }
  }
}

#let prose(it) = for each in it.elements { directed(each.rtl, element(each)) }

#let picture(it) = for part in it.parts {
  block(stroke: 0.5pt + rule, radius: 4pt, clip: true, breakable: false, image(part, width: it.width * 1mm, alt: it.alt))
}

#let step(it) = {
  if it.heading != "" { block(above: 2.4em, sticky: true, directed(it.text.rtl, heading(level: 2, it.heading))) }
  let number = place(dy: if it.kind in callouts { 4pt } else { -4pt }, box(
    width: if it.number > 99 { 24pt } else { 17pt }, height: 17pt, radius: 8.5pt, fill: accent,
    align(center + horizon, text(fill: white, size: 9pt, weight: "bold", str(it.number))),
  ))
  let words = {
    if it.kind in callouts { block(fill: callouts.at(it.kind), inset: 8pt, radius: 4pt, prose(it.text)) } else { prose(it.text) }
    for note in it.notes { block(above: 0.8em, text(size: 9.5pt, fill: muted, note)) }
  }
  set text(dir: if it.text.rtl { rtl } else { ltr })
  let indented(side, body) = grid(columns: (10mm, 1fr), side, body)
  block(above: if it.heading == "" { 2.1em } else { 1.3em }, breakable: it.is_long, sticky: it.picture != none and not it.is_long, indented(number, words))
  if it.picture != none { block(above: 1em, indented(none, picture(it.picture))) }
}

#if data.has_logo { block(below: 2.2em, image("logo.png", height: 10mm, alt: data.words.logo)) }
#if data.is_collection {
  block(above: 2em, below: 1.2em, directed(data.rtl, text(size: 28pt, bold(data.title))))
}
#for (at, part) in data.parts.enumerate() {
  if data.is_collection and part.at("title", default: none) != none and data.parts.slice(0, at).all(each => "title" not in each) {
    block(above: 2em, outline(title: none, depth: 1))
    pagebreak()
  } else if at > 0 and "title" in data.parts.at(at - 1) { pagebreak() }
  if "title" not in part { prose(part); continue }
  directed(part.rtl, {
    heading(level: 1, part.title)
    text(size: 9.5pt, fill: muted, part.byline)
  })
  block(above: 1.5em, prose(part.description))
  part.entries.map(step).join()
  if part.result != none {
    heading(level: 2, outlined: false, data.words.result)
    picture(part.result)
  }
}
