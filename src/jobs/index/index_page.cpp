#include "jobs/index/index_page.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/io/files.hpp"
#include "base/strings/printable.hpp"
#include "base/strings/spelling.hpp"
#include "jobs/index_files.hpp"

namespace offstage::jobs {
namespace {

/// One picture in all its sizes, from the smallest.
using IndexCard = std::vector<const MadePicture*>;

std::string html_text(std::string_view text) {
  std::string safe;
  for (const char letter : printable(text)) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    safe += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return safe;
}

/// No byte of the result means anything to HTML, or starts a scheme, a query or a fragment.
std::string url_of(const std::filesystem::path& path) {
  constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  std::string url;
  for (const char letter : path.native()) {
    url += plain.find(letter) != std::string_view::npos ? std::string(1, letter)
                                                        : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return url;
}

std::map<std::filesystem::path, std::vector<IndexCard>> cards_by_folder(std::span<const MadePicture> pictures) {
  std::map<std::filesystem::path, std::vector<IndexCard>> folders;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
  for (const MadePicture& picture : pictures) {
    std::vector<IndexCard>& cards = folders[picture.input.lexically_normal().parent_path()];
    const auto [place, is_new] = places.try_emplace({picture.input.native(), picture.part}, cards.size());
    IndexCard& card = is_new ? cards.emplace_back() : cards[place->second];
    card.insert(std::ranges::upper_bound(card, picture.size.area(), {},
                                         [](const MadePicture* one) { return one->size.area(); }),
                &picture);
  }
  return folders;
}

/// `home` is the page's folder, absolute.
std::string card_html(const IndexCard& card, const std::filesystem::path& home) {
  const auto link = [&](const MadePicture* picture) {
    return url_of(std::filesystem::absolute(picture->path).lexically_normal().lexically_relative(home));
  };
  // About twice a cell's side, for a dense screen.
  constexpr int sharp_side = 320;
  const MadePicture* const shown = *std::find_if(card.begin(), card.end() - 1, [](const MadePicture* one) {
    return std::max(one->size.width, one->size.height) >= sharp_side;
  });
  std::string sizes;
  for (const MadePicture* const one : card)
    sizes += fmt::format(R"( <a href="{}">{}×{}</a>)", link(one), one->size.width, one->size.height);
  const std::string name =
      html_text(shown->input.filename().string() + (shown->part.empty() ? "" : ": " + shown->part));
  return fmt::format(
      R"(<li><a href="{0}" title="{1}"><span><img loading="lazy" src="{2}" width="{3}" height="{4}" alt="" )"
      R"(style="--w:{3};--h:{4}"></span>)"
      "<b>{1}</b></a><p>{5}</p></li>\n",
      link(card.back()), name, link(shown), shown->size.width, shown->size.height, sizes);
}

}  // namespace

void write_index(const std::filesystem::path& path, std::span<const MadePicture> pictures) {
  const std::filesystem::path home = std::filesystem::absolute(path).lexically_normal().parent_path();
  std::string sections;
  std::size_t count = 0;
  for (const auto& [folder, cards] : cards_by_folder(pictures)) {
    sections += fmt::format("<section>\n<h2><b>{}</b> <span>{}</span></h2>\n<ul>\n",
                            html_text(folder.empty() ? "." : folder.native()), cards.size());
    for (const IndexCard& card : cards) sections += card_html(card, home);
    sections += "</ul>\n</section>\n";
    count += cards.size();
  }

  AtomicFile file(path);
  std::string_view rest = page::index_html;
  const auto fill = [&](std::string_view marker, std::string_view text) {
    const std::size_t at = rest.find(marker);
    file.append(as_bytes(rest.substr(0, at)));
    file.append(as_bytes(text));
    rest.remove_prefix(at + marker.size());
  };
  fill("<!-- mark -->", index_mark);
  fill("<!-- style -->", fmt::format("<style>\n{}</style>", page::index_css));
  fill("<!-- count -->", counted(count, "picture"));
  fill("<!-- sections -->", sections);
  fill("<!-- script -->", fmt::format("<script>\n{}</script>", page::index_js));
  file.append(as_bytes(rest));
  file.commit();
}

}  // namespace offstage::jobs
