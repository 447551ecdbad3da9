// Every word arrives as data, so nothing that a user typed can be markup.
#let it = json(bytes(sys.inputs.letter))
#let lines(some) = some.join(linebreak())

#set document(title: it.subject, author: it.office)
#set page(paper: "us-letter", margin: (x: 1in, top: 0.7in, bottom: 0.9in), footer: context {
  set text(9pt)
  [#it.reference #h(1fr) Page #counter(page).display() of #counter(page).final().first()]
})
#set text(11pt, lang: "en", hyphenate: false, ligatures: false)
#set par(spacing: 0.95em, leading: 0.55em)
#show heading.where(level: 1): set text(13pt)
#show heading.where(level: 2): set text(11pt)
#show heading: set block(above: 1.1em, below: 0.65em)

// The address below falls in the window of a No. 10 envelope.
#block(height: 1.25in, below: 0pt, {
  grid(
    columns: (auto, 1fr), column-gutter: if it.logo != none { 14pt } else { 0pt }, align: horizon,
    if it.logo != none { image(bytes(it.logo), height: 0.75in, alt: it.office) },
    [#text(16pt, strong(it.office)) \ #text(10pt, it.letterhead.join(" · "))],
  )
  line(length: 100%, stroke: 0.6pt)
})
#grid(columns: (1fr, auto), column-gutter: 24pt, lines(it.address), align(right, lines(it.dateline)))
#v(0.25in)

= #it.subject

#for part in it.parts {
  if part.kind == "heading" { heading(level: 2, part.lines.first()) }
  else if part.kind == "rows" {
    table(
      columns: (3fr, 2fr), align: (left, right),
      inset: (x, _) => (left: x * 12pt, right: 0pt, y: 4pt),
      stroke: (_, _) => (bottom: 0.3pt + gray), ..part.cells.map(cell => box(cell)),
    )
  } else { par(lines(part.lines)) }
}

#block(breakable: false, above: 1.4em, grid(
  columns: (1fr, 2.1in, auto), column-gutter: 8pt, align: (bottom, bottom + right, bottom),
  [Sincerely, #v(0.3in) #lines(it.signature)],
  if it.code != none { text(9pt, it.about_code) },
  if it.code != none { image(bytes(it.code), format: "svg", width: 1.05in, alt: it.about_code) },
))
