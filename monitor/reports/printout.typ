// Every word arrives as data, so nothing that a user typed can be markup.
#let it = json(bytes(sys.inputs.printout))
#let lines(some) = str(some).split("\n").join(linebreak())

#set document(title: it.title, author: it.office)
#set page(paper: "us-letter", flipped: it.is_wide, margin: (x: 0.7in, top: 0.7in, bottom: 0.85in), footer: context {
  set text(8.5pt)
  grid(columns: (1fr, auto), column-gutter: 24pt, it.title,
    [Page #counter(page).display() of #counter(page).final().first()])
})
#set text(10.5pt, lang: "en", hyphenate: false, ligatures: false)
#set par(spacing: 0.8em, leading: 0.5em)
#show heading: set block(above: 1.3em, below: 0.6em)
#show heading.where(level: 1): set text(17pt)
#show heading.where(level: 2): set text(12.5pt)
// A word that is wider than its column would run into the next.
#show table: set text(9pt)
#show table: whole => {
  show regex("[^\\s/-]{17,}"): word => word.text.clusters().map(box).join()
  whole
}

#strong(it.office)
#v(-0.4em)
#line(length: 100%, stroke: 0.6pt)
#heading(level: 1, it.title)
#for one in it.lead { par(lines(one)) }

#for part in it.parts {
  heading(level: 2, part.title)
  let count = part.columns.len()
  if count == 0 { block(lines(part.text)); continue }
  if part.text != "" { block(sticky: true, text(9pt, lines(part.text))) }
  if part.rows.len() == 0 { emph[None.]; continue }
  table(
    columns: if part.widths.len() > 0 { part.widths.map(share => share * 1fr) } else { (1fr,) * count },
    align: (x, _) => if x < count - part.figures { left } else { right },
    inset: (x: 3pt, y: 3.5pt),
    stroke: (_, _) => (bottom: 0.3pt + gray),
    fill: (_, y) => if y == 0 { luma(235) },
    table.header(..part.columns.map(strong)),
    // A short row stays on one page. A long one may be taller than a page, so it must be free to break.
    ..part.rows.map(row => row.map(cell => table.cell(breakable: str(cell).len() > 400, lines(cell)))).flatten(),
  )
}
