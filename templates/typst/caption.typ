// Words that an editor has put on a screenshot. Their baseline is one and a half letters from the top.
#import "shared.typ": *
#let size = data.size * 1pt
#set page(width: auto, height: auto, margin: size / 2, fill: none)
#set text(font: fonts, ..language, size: size, weight: "bold", top-edge: 1em, bottom-edge: -0.3em)
#set text(dir: if data.rtl { rtl } else { ltr })
#box(place(text(fill: white, stroke: (paint: white, thickness: size / 3, join: "round"), data.text)) + text(fill: rgb(data.colour), data.text))
