#include "jobs/inputs/input.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include "base/io/files.hpp"
#include "base/io/missing_file.hpp"
#include "base/io/paths.hpp"
#include "base/limits.hpp"
#include "image/codec/formats.hpp"
#include "image/svg/svg_source.hpp"
#include "jobs/failure.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/inputs/input_kind.hpp"
#include "jobs/inputs/loader.hpp"
#include "jobs/run/workers.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

/// The names of the inputs that have goldens in a folder: `NAME.png`, `NAME@FRAME.png` or `NAME/`.
std::set<std::string> names_with_goldens(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const std::string stem = entry.path().stem().string();
    if (entry.is_directory(absent)) names.insert(entry.path().filename().string());
    if (entry.path().extension() == ".png") names.insert({stem, stem.substr(0, stem.rfind('@'))});
  }
  return names;
}

/// For a document that does not parse.
bool has_an_inputs_key(const fs::path& path) {
  try {
    const Bytes file = read_file(path);
    return std::ranges::any_of(std::array{"nodes", "size", "frames", "maxParticles"},
                               [&](std::string_view key) { return as_text(file).find(key) != std::string_view::npos; });
  } catch (const Error&) {
    return true;
  }
}

void open_atlas(Input& input, Loader& loader) {
  input.atlas = assets::load_atlas(loader.library(), input.path);
  if (input.atlas.atlas->frames().empty()) throw bad_input("the atlas has no frames").at(input.place());
}

/// Moves those that fail to the failures.
void open_atlases(FoundInputs& found, bool decodes_sheets, Loader& loader, Workers& workers) {
  // Sheets past this many bytes are decoded only when their turn comes.
  constexpr std::size_t max_bytes_kept = std::size_t{512} << 20U;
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
      for (const image::SharedPicture& sheet : input.atlas.sheets) {
        const auto own_bytes = static_cast<std::size_t>(sheet->size.area()) * sizeof(image::Rgba8);
        if (decodes_sheets && bytes.fetch_add(own_bytes) < max_bytes_kept)
          input.sheet_pixels.push_back(sheet->pixels());
      }
    } catch (...) {
      errors[index] = current_error().at(input.place());
      input.atlas = {};
    }
  };
  if (atlases.size() == 1) attempt(0);
  if (atlases.size() > 1) {
    const auto work = [&](FrameWorker&, std::int64_t index) { attempt(static_cast<std::size_t>(index)); };
    workers.run_all(std::ssize(atlases), work);
  }
  for (std::size_t index = 0; index < atlases.size(); ++index) {
    if (auto& error = errors[index]) found.failures.push_back({atlases[index]->path, std::move(*error)});
  }
  std::erase_if(found.inputs, [](const Input& input) { return input.kind == InputKind::atlas && !input.atlas.atlas; });
}

class Finder {
 public:
  Finder(const InputSearch& search, Loader& loader) : search_(search), loader_(loader) {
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

  void add(Input input) {
    if (std::ssize(found_.inputs) == limits::results) {
      throw bad_input("{} inputs in one run is over the limit of {}", limits::results + 1, limits::results);
    }
    input.framing = search_.framing;
    found_.inputs.push_back(std::move(input));
  }

  std::size_t count_found() const { return found_.inputs.size() + found_.materials.size() + found_.failures.size(); }

  void add_file(const fs::path& path) {
    if (is_standard_stream(path)) return add({path});
    const FileKind kind = kind_of_named_file(path, loader_);
    if (kind.foreign) return fail(path, bad_input("{}", kind.foreign->complaint()));
    if (!kind.input && !kind.unparsed && ending_of(path) == ".plist") {
      return fail(path, bad_input(R"(this plist is not an atlas, which has "frames", nor a particle emitter)"));
    }
    if (search_.gathers_materials && (kind.input == InputKind::font || kind.input == InputKind::shader))
      return found_.materials.push_back({path, kind.input.value_or(InputKind::font)});
    if (kind.input == InputKind::font)
      return fail(path, bad_input(R"(this is a font, not a scene; give it as a text's "font")"));
    if (kind.input != InputKind::picture) return add({path, kind.input.value_or(InputKind::scene)});
    std::error_code error;
    if (!fs::exists(fs::status(path, error))) return fail(path, cannot_read(path, error.value()));
    if (search_.takes_pictures) return add({path, InputKind::picture});
    if (search_.gathers_materials) return found_.materials.push_back({path, InputKind::picture});
    if (ending_of(path) == ".svgz" || image::is_svg(read_head(path))) return add({path, InputKind::svg});
    fail(path,
         bad_input("this is a picture, not a scene; \"offstage thumbnail\" and \"offstage sheet\" take pictures"));
  }

  void add_folder(const fs::path& folder) {
    const auto wants = [&](const fs::path& name) {
      return is_document_name(name) || ending_of(name) == ".atlas" ||
             (search_.takes_pictures && image::is_picture_name(name));
    };
    const auto enters = [&](const fs::path& inner) {
      return inner.filename() != golden_folder || !holds_document_input(inner.parent_path());
    };
    FolderContents contents = search_folder(folder, {root(), search_.skipped, wants, enters});
    const std::size_t before = count_found();
    std::ranges::move(contents.failures, std::back_inserter(found_.failures));
    std::ranges::move(contents.passed_over, std::back_inserter(found_.passed_over));
    for (const fs::path& below : contents.files) {
      consider({.path = folder / below, .is_named = false, .folder = below.parent_path().string()});
    }
    if (count_found() > before) return;
    fail(
        folder,
        bad_input(
            "the folder holds no {}, atlas, map or particle plist; a scene there is a .json with \"size\" or \"nodes\"",
            search_.takes_pictures ? "picture, scene" : "scene"));
  }

  /// Whether the `golden` in a folder is for goldens, and not a folder like any other.
  bool holds_document_input(const fs::path& folder) {
    std::error_code error;
    return std::any_of(fs::directory_iterator(folder, error), {}, [&](const fs::directory_entry& entry) {
      if (!root().holds(entry) || !entry.is_regular_file(error)) return false;
      if (!is_document_name(entry)) return is_text_input(entry);
      const FileKind kind = kind_of_found_file(entry, loader_);
      const bool is_input = kind.input && kind.input != InputKind::font && !kind.is_doubtful;
      return is_input || has_golden({entry.path()}, folder / golden_folder);
    });
  }

  bool has_golden(const Input& input, const fs::path& goldens) {
    const auto [names, is_new] = names_with_goldens_.try_emplace(goldens);
    if (is_new && root().holds(goldens)) names->second = names_with_goldens(goldens);
    return names->second.contains(input.name());
  }

  /// A scene that has lost its keys still has its golden, and must fail.
  bool was_a_scene(const Input& input) {
    if (search_.takes_pictures || !is_document_name(input.path) || ending_of(input.path) == ".plist") return false;
    const fs::path beside = input.path.parent_path() / golden_folder;
    return has_golden(input, search_.goldens.empty() ? beside : search_.goldens / input.folder);
  }

  /// Whether the user would expect such a file to be used.
  bool is_missed(ForeignKind::Role role) const {
    if (role == ForeignKind::Role::picture) return search_.takes_pictures || search_.gathers_materials;
    return role != ForeignKind::Role::tileset;
  }

  void consider(Input input) {
    const fs::path& path = input.path;
    if (const auto identity = not_inputs_.empty() ? std::nullopt : identity_of(path)) {
      if (not_inputs_.contains(*identity)) return;
    }
    const FileKind kind = kind_of_found_file(path, loader_);
    const bool is_picture = kind.input == InputKind::picture;
    const bool is_material = is_picture || kind.input == InputKind::font || kind.input == InputKind::shader;
    if (search_.gathers_materials && is_material) {
      input.kind = *kind.input;
      return found_.materials.push_back(std::move(input));
    }
    if (kind.foreign && is_missed(kind.foreign->role)) {
      return found_.leave_out(path, kind.foreign->complaint(), search_.is_strict);
    }
    if (search_.takes_pictures && kind.unparsed && !has_an_inputs_key(path)) {
      return found_.leave_out(path, kind.unparsed->diagnostics().front().message, search_.is_strict);
    }
    if (search_.takes_pictures && is_picture && kind.is_doubtful) {
      return found_.leave_out(path, "this is a picture, but its name does not end as one's does", search_.is_strict);
    }
    const bool is_taken =
        is_material ? is_picture && search_.takes_pictures
                    : kind.input && !((search_.takes_pictures || search_.gathers_materials) && kind.is_doubtful);
    if (!is_taken && !kind.unparsed && !was_a_scene(input)) return found_.passed_over.push_back(path);
    input.kind = kind.input.value_or(InputKind::scene);
    add(std::move(input));
  }

  const InputSearch& search_;
  Loader& loader_;
  std::set<FileIdentity> not_inputs_;
  std::map<fs::path, std::set<std::string>> names_with_goldens_;
  FoundInputs found_;
};

}  // namespace

Framing framing_for(const FrameChoice& frames) {
  return std::holds_alternative<UsualFrame>(frames) ? Framing::usual_frame : Framing::all_frames;
}

std::string Input::name() const {
  constexpr std::array<std::string_view, 16> known{".json", ".jsonc", ".plist", ".png", ".jpg", ".jpeg",
                                                   ".webp", ".bmp",   ".tga",   ".gif", ".tif", ".tiff",
                                                   ".pvr",  ".pkm",   ".ccz",   ".gz"};
  if (is_standard_stream(path)) return "stdin";
  fs::path stem = path.stem();
  while (std::find(known.begin(), known.end(), ending_of(stem)) != known.end()) stem = stem.stem();
  return stem.string();
}

fs::path Input::top_folder() const {
  fs::path top = path.parent_path();
  for (fs::path below = folder; !below.empty(); below = below.parent_path()) top = top.parent_path();
  return top;
}

void FoundInputs::leave_out(const fs::path& file, std::string_view cause, bool is_strict) {
  passed_over.push_back(file);
  const Diagnostic warning{{.file = file.string()}, fmt::format("passed over: {}", cause)};
  is_strict ? failures.push_back({file, Error(Fault::input, {warning})}) : warnings.push_back(warning);
}

FoundInputs find_inputs(const InputSearch& search, Loader& loader, Workers& workers) {
  FoundInputs found = Finder(search, loader).find();
  open_atlases(found, search.decodes_sheets, loader, workers);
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

std::string_view sprite_name(std::string_view frame) {
  constexpr std::array<std::string_view, 9> of_editors{".ase", ".aseprite", ".psd", ".psb", ".svg",
                                                       ".swf", ".xcf",      ".kra", ".ai"};
  const std::string ending = ending_of(frame);
  const bool is_known = image::is_picture_name(frame) || std::ranges::count(of_editors, ending) > 0;
  return is_known ? frame.substr(0, frame.size() - ending.size()) : frame;
}

}  // namespace offstage::jobs
