#include "jobs/input.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <optional>
#include <set>
#include <string_view>

#include "assets/emitter.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/missing_file.hpp"
#include "base/spelling.hpp"
#include "image/thumbnail.hpp"
#include "jobs/failure.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/loader.hpp"
#include "jobs/workers.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

std::string ending_of(const fs::path& path) { return lower_case(path.extension().native()); }

/// Reading a pipe would use up its bytes, so only a file is looked into.
bool starts_as_picture(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<std::uint8_t, 32> head{};
  const ssize_t count = file.is_open() ? read(file.number(), head.data(), head.size()) : 0;
  return count > 0 && image::is_picture(ByteView(head).first(static_cast<std::size_t>(count)));
}

std::vector<fs::directory_entry> sorted_entries(const fs::path& folder, std::error_code& error) {
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    entries.push_back(*entry);
  std::ranges::sort(entries, {}, [](const auto& entry) -> const std::string& { return entry.path().native(); });
  return entries;
}

/// The names of the inputs that have goldens in a folder: `NAME.png`, `NAME@FRAME.png` or `NAME/`.
std::set<std::string> names_with_goldens(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code absent;
  for (const fs::directory_entry& entry : sorted_entries(folder, absent)) {
    const std::string stem = entry.path().stem().string();
    if (entry.is_directory(absent)) names.insert(entry.path().filename().string());
    if (entry.path().extension() == ".png") names.insert({stem, stem.substr(0, stem.rfind('@'))});
  }
  return names;
}

/// Nothing for a file that parses and is not an atlas or an emitter, or has no key that only a scene has.
std::optional<InputKind> kind_of(const fs::path& path, Loader& loader) {
  try {
    const std::shared_ptr<const spec::Document> document = loader.document(path);
    const bool is_plist = ending_of(path) == ".plist";
    if (!is_plist && document->root.find("nodes") != nullptr) return InputKind::scene;
    if (assets::is_atlas(*document)) return InputKind::atlas;
    if (ending_of(path) != ".json" && assets::is_emitter(*document)) return InputKind::emitter;
    return !is_plist && document->root.find("size") != nullptr ? std::optional(InputKind::scene) : std::nullopt;
  } catch (const Error&) {
    return InputKind::scene;
  }
}

void open_atlas(Input& input, Loader& loader) {
  input.atlas = assets::load_atlas(loader.library(), input.path);
  if (input.atlas.atlas->frames().empty()) throw bad_input("the atlas has no frames").at(input.place());
}

/// Moves those that fail to the failures.
void open_atlases(FoundInputs& found, Loader& loader, Workers& workers) {
  // Sheets past this many bytes are decoded again when their turn comes.
  constexpr std::size_t most_bytes_kept = std::size_t{512} << 20U;
  std::vector<Input*> atlases;
  for (Input& input : found.inputs) {
    if (input.kind == InputKind::atlas) atlases.push_back(&input);
  }
  std::vector<std::optional<Error>> errors(atlases.size());
  std::atomic<std::size_t> bytes = 0;
  const auto attempt = [&](std::size_t index) {
    Input& input = *atlases[index];
    try {
      open_atlas(input, loader);
      if (bytes.fetch_add(input.atlas.sheet->bitmap.pixels().size_bytes()) >= most_bytes_kept) input.atlas.sheet = {};
    } catch (...) {
      errors[index] = current_error().at(input.place());
      input.atlas = {};
    }
  };
  if (atlases.size() == 1) attempt(0);
  if (atlases.size() > 1) {
    const auto work = [&](Painter&, std::int64_t index) { attempt(static_cast<std::size_t>(index)); };
    if (const auto failure = workers.run(std::ssize(atlases), work)) throw Error(failure->error);
  }
  for (std::size_t index = 0; index < atlases.size(); ++index) {
    if (auto& error = errors[index]) found.failures.push_back({atlases[index]->path, std::move(*error)});
  }
  std::erase_if(found.inputs, [](const Input& input) { return input.kind == InputKind::atlas && !input.atlas.atlas; });
}

class Finder {
 public:
  Finder(const InputSearch& search, Loader& loader)
      : search_(search), loader_(loader), output_folder_(identity_of(search.output_folder)) {
    for (const fs::path& path : search.not_inputs) {
      if (const auto identity = identity_of(path)) not_inputs_.insert(*identity);
    }
  }

  FoundInputs find() && {
    for (const fs::path& operand : search_.operands) {
      if (!is_standard_stream(operand) && !admits(operand)) continue;
      std::error_code absent;
      !is_standard_stream(operand) && fs::is_directory(operand, absent) ? add_folder(operand) : add_file(operand);
    }
    return std::move(found_);
  }

 private:
  void fail(const fs::path& path, const Error& error) {
    found_.failures.push_back({path, error.at({.file = path.string()})});
  }

  const ReadRoot& root() const { return loader_.library().root(); }

  bool admits(const fs::path& path) {
    if (root().holds(path)) return true;
    fail(path, root().refusal(path));
    return false;
  }

  /// For a link out of the root, of which only the name may be looked at.
  bool may_lead_to_inputs(const fs::path& name) const {
    const std::string ending = ending_of(name);
    if (image::is_picture_name(name)) return search_.takes_pictures;
    return ending == ".json" || ending == ".plist" || (may_be_folder_name(name) && name != golden_folder);
  }

  void add(Input input) {
    if (std::ssize(found_.inputs) == limits::results) {
      throw bad_input("{} inputs in one run is over the limit of {}", limits::results + 1, limits::results);
    }
    found_.inputs.push_back(std::move(input));
  }

  void add_file(const fs::path& path) {
    if (is_standard_stream(path)) return add({path});
    const bool is_picture = image::is_picture_name(path) || (ending_of(path) != ".json" && starts_as_picture(path));
    if (ending_of(path) == ".fnt")
      return fail(path, bad_input(R"(this is a font, not a scene; give it as a text's "font")"));
    if (!is_picture) {
      const std::optional<InputKind> kind = kind_of(path, loader_);
      if (kind || ending_of(path) != ".plist") return add({path, kind.value_or(InputKind::scene)});
      return fail(path, bad_input(R"(this plist is not an atlas, which has "frames", nor a particle emitter)"));
    }
    std::error_code error;
    if (!fs::exists(fs::status(path, error))) return fail(path, cannot_read(path, error.value()));
    if (search_.takes_pictures) return add({path, InputKind::picture});
    fail(path,
         bad_input("this is a picture, not a scene; \"offstage thumbnail\" and \"offstage sheet\" take pictures"));
  }

  void add_folder(const fs::path& folder) {
    // A link to a folder above this one is a loop too.
    entered_.clear();
    std::error_code error;
    for (fs::path above = fs::canonical(folder, error); above.has_relative_path();) {
      above = above.parent_path();
      if (const auto identity = identity_of(above)) entered_.insert(*identity);
    }
    const std::size_t before = found_.inputs.size() + found_.failures.size();
    walk(folder, "", false);
    if (found_.inputs.size() + found_.failures.size() > before) return;
    fail(folder,
         bad_input(
             "the folder holds no {}, atlas or particle plist; a scene there is a .json with \"size\" or \"nodes\"",
             search_.takes_pictures ? "picture, scene" : "scene"));
  }

  void walk(const fs::path& folder, const fs::path& below, bool among_outputs) {
    const std::optional<FileIdentity> identity = identity_of(folder);
    if (identity && !entered_.insert(*identity).second) return;
    among_outputs = among_outputs || (!below.empty() && identity && identity == output_folder_);

    std::error_code error;
    const std::vector<fs::directory_entry> entries = sorted_entries(folder, error);
    if (error) fail(folder, bad_input("cannot read the folder: {}", error.message()));
    const fs::path goldens = search_.goldens.empty() ? folder / golden_folder : search_.goldens / below;
    const auto with_goldens = root().holds(goldens) ? names_with_goldens(goldens) : std::set<std::string>();
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      if (name.native().starts_with('.')) continue;
      if (entry.is_symlink(error) && !(may_lead_to_inputs(name) ? admits(entry) : root().holds(entry))) continue;
      if (entry.is_other(error)) continue;
      if (entry.is_directory(error)) {
        if (name != golden_folder) walk(entry.path(), below / name, among_outputs);
      } else if (!among_outputs || ending_of(name) != search_.output_ending) {
        consider({.path = entry.path(), .is_named = false, .folder = below.string()}, with_goldens);
      }
    }
    if (identity) entered_.erase(*identity);
  }

  void consider(Input input, const std::set<std::string>& with_goldens) {
    const std::string ending = ending_of(input.path);
    if (ending == ".json" || ending == ".plist") {
      if (const auto identity = identity_of(input.path); identity && not_inputs_.contains(*identity)) return;
      const std::optional<InputKind> kind = kind_of(input.path, loader_);
      input.kind = kind.value_or(InputKind::scene);
      if (kind || (ending == ".json" && with_goldens.contains(input.name()))) add(std::move(input));
    } else if (search_.takes_pictures &&
               (image::is_picture_name(input.path) || (ending.empty() && starts_as_picture(input.path)))) {
      input.kind = InputKind::picture;
      add(std::move(input));
    }
  }

  const InputSearch& search_;
  Loader& loader_;
  std::optional<FileIdentity> output_folder_;
  std::set<FileIdentity> not_inputs_;
  std::set<FileIdentity> entered_;  ///< The folder being searched and those above it.
  FoundInputs found_;
};

}  // namespace

std::string Input::name() const {
  constexpr std::array<std::string_view, 15> known{".json", ".plist", ".png",  ".jpg", ".jpeg", ".webp", ".bmp", ".tga",
                                                   ".gif",  ".tif",   ".tiff", ".pvr", ".pkm",  ".ccz",  ".gz"};
  if (is_standard_stream(path)) return "stdin";
  fs::path stem = path.stem();
  while (std::find(known.begin(), known.end(), ending_of(stem)) != known.end()) stem = stem.stem();
  return stem.string();
}

FoundInputs find_inputs(const InputSearch& search, Loader& loader, Workers& workers) {
  FoundInputs found = Finder(search, loader).find();
  open_atlases(found, loader, workers);
  return found;
}

Input find_input(const fs::path& path, Loader& loader) {
  if (!is_standard_stream(path)) loader.library().root().require(path);
  if (std::error_code absent; fs::is_directory(path, absent)) return {path};  // Loading it says why not.
  FoundInputs found = Finder({.operands = {path}}, loader).find();
  if (!found.failures.empty()) throw Error(found.failures.front().error);
  Input& input = found.inputs.front();
  if (input.kind == InputKind::atlas) open_atlas(input, loader);
  return std::move(input);
}

bool may_be_folder_name(const fs::path& name) {
  const std::string ending = ending_of(name);
  return ending.size() < 2 || ending[1] < 'a' || ending[1] > 'z';
}

std::string_view sprite_name(std::string_view frame) {
  constexpr std::array<std::string_view, 9> of_editors{".ase", ".aseprite", ".psd", ".psb", ".svg",
                                                       ".swf", ".xcf",      ".kra", ".ai"};
  const std::string ending = ending_of(frame);
  const bool is_known = image::is_picture_name(frame) || std::ranges::count(of_editors, ending) > 0;
  return is_known ? frame.substr(0, frame.size() - ending.size()) : frame;
}

}  // namespace offstage::jobs
