#include "report/page.hpp"

#include <cpl_string.h>

namespace fewmap {
namespace {

constexpr const char* kStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; overflow-wrap: anywhere } h2 { font-size: 1.15rem; margin-top: 2rem }
.wide { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .8rem; text-align: right; border-bottom: 1px solid #ddd } tr > :first-child { text-align: left }
.row { display: grid; grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr)); gap: .6rem; margin: .6rem 0 }
figure { margin: 0 } figcaption { color: #555 } img { width: 100%; border: 1px solid #ddd; box-sizing: border-box }
.curve { display: inline-block; vertical-align: top; width: 30rem; max-width: 100%; margin-right: 2rem } svg text { font-size: 12px; fill: #555 }
.key { margin-right: 1rem; white-space: nowrap } .key i { display: inline-block; width: .9em; height: .9em; margin-right: .3em; border: 1px solid #999 }
)";

std::string taken(char* text) { return std::unique_ptr<char, decltype(&VSIFree)>(text, VSIFree).get(); }

std::string escaped(const std::string& text) { return taken(CPLEscapeString(text.c_str(), -1, CPLES_XML)); }

}  // namespace

void Page::heading(const std::string& text) { body_ += "<h2>" + escaped(text) + "</h2>\n"; }

void Page::paragraph(const std::string& text) { body_ += "<p>" + escaped(text) + "</p>\n"; }

void Page::table(const Table& rows) {
  body_ += "<div class=wide><table>\n";
  for (const auto& row : rows) {
    body_ += "<tr>";
    for (const std::string& cell : row)
      body_ += formatted("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", escaped(cell));
    body_ += "</tr>\n";
  }
  body_ += "</table></div>\n";
}

void Page::pictures(const std::vector<std::pair<std::string, Picture>>& row) {
  body_ += "<div class=row>\n";
  for (const auto& [caption, picture] : row) {
    const std::string png = encode_png(picture);
    const std::string text =
        taken(CPLBase64Encode(static_cast<int>(png.size()), reinterpret_cast<const GByte*>(png.data())));
    body_ +=
        formatted(R"(<figure><img alt="{0}" src="data:image/png;base64,{1}"><figcaption>{0}</figcaption></figure>)",
                  escaped(caption), text);
  }
  body_ += "</div>\n";
}

void Page::legend(std::vector<Class> classes) {
  classes.insert(classes.end(), {{0, "agrees with the reference", kRightColour}, {0, "error", kWrongColour}});
  body_ += "<p>";
  for (const Class& item : classes)
    body_ += formatted(R"(<span class=key><i style="background:#{:06x}"></i>{}</span> )", item.colour,
                       escaped(item.name));
  body_ += "</p>\n";
}

void Page::curve(const std::string& caption, const std::vector<Point>& points) {
  if (points.empty()) return;
  const auto [low, high] = std::ranges::minmax(points, {}, &Point::y);
  std::string line;
  std::string dots;
  for (const Point point : points) {
    const double x = 50 + (420 * point.x / points.back().x);
    const double y = 190 - (175 * (point.y - low.y) / std::max(high.y - low.y, 1e-9));
    line += formatted("{:.1f},{:.1f} ", x, y);
    dots += formatted(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="#1f6fb2"/>)", x, y);
  }
  body_ += formatted(
      R"(<figure class=curve><svg viewBox="0 0 480 220" role="img"><path d="M50 5V200H475" fill="none" stroke="#999"/>)"
      R"(<polyline points="{}" fill="none" stroke="#1f6fb2" stroke-width="2"/>{}<g text-anchor="end"><text x="45" y="19">{:.3g}</text>)"
      R"(<text x="45" y="194">{:.3g}</text><text x="54" y="215">0</text><text x="475" y="215">step {:.0f}</text></g></svg><figcaption>{}</figcaption></figure>)",
      line, dots, high.y, low.y, points.back().x, escaped(caption));
}

void Page::assessment(const Assessment& result) {
  paragraph(summary(result) + ".");
  table(score_table(result));
  if (result.is_sample) paragraph(sample_note(result));
  heading("Confusion matrix");
  paragraph("Pixels, with the reference in rows and the map in columns.");
  table(confusion_table(result));
}

std::string Page::html() const {
  return formatted(
      "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\n"
      "<title>{0}</title><style>{1}</style>\n<h1>{0}</h1>\n{2}<p><small>Made by Fewmap " FEWMAP_VERSION
      ".</small></p></html>\n",
      escaped(title_), kStyle, body_);
}

}  // namespace fewmap
