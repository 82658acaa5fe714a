-- Begin each chapter with a link to its notebook, which scripts/build_site.py puts in place.
function Pandoc(page)
  local name = pandoc.path.split_extension(pandoc.path.filename(quarto.doc.input_file))
  local link = '<p class="download"><a download href="../notebooks/%s.ipynb">Download this notebook</a></p>'
  page.blocks:insert(1, pandoc.RawBlock("html", link:format(name)))
  return page
end
