// The words of a video's frame: a title, a step that has no picture, or the caption under one.
#import "shared.typ": *
#let accent = rgb(data.colour)
#let is-caption = data.layout == "caption"
#set page(width: data.size.at(0) * 1pt, height: data.size.at(1) * 1pt, fill: white, margin: if is-caption { (x: 40pt, y: 0pt) } else { (x: 140pt, y: 50pt) })
#set text(font: fonts, ..language, fill: ink, size: if is-caption { 25pt } else { 32pt })
#set par(leading: 0.5em)
#set align(horizon)

#if data.layout == "title" {
  directed(data.rtl, {
    rect(width: 72pt, height: 8pt, radius: 4pt, fill: accent)
    par(text(size: if data.text.clusters().len() > 70 { 36pt } else { 56pt }, bold(data.text)))
    par(text(size: 24pt, fill: muted, data.detail))
  })
} else {
  let number = circle(radius: 25pt, fill: accent, align(center + horizon, text(fill: white, size: 22pt, weight: "bold", data.number)))
  let words = {
    if data.detail != "" { text(size: 0.65em, fill: muted, data.detail); linebreak() }
    show regex("“[^“”]+”"): it => bold(it.text.slice(3, -3))
    data.text
  }
  directed(data.rtl, if data.number == "" { words } else { grid(columns: (74pt, 1fr), number, words) })
}
