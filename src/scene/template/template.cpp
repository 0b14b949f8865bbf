#include "scene/template/template.hpp"

#include <algorithm>

#include "scene/template/formats.hpp"
#include "scene/template/includes.hpp"
#include "scene/template/survey.hpp"

namespace offstage::scene {

struct Template::Parts {
  Parts(const spec::Document& source, const std::filesystem::path& folder, assets::Library& library)
      : joined(source.root.find("include") != nullptr ? join_includes(source, folder, library) : Joined()),
        document(joined.files.empty() ? source : joined.document),
        variables(document),
        survey(document) {}

  Joined joined;
  const spec::Document& document;
  data::Variables variables;
  TemplateSurvey survey;
  Formats formats;
};

Template::Template(std::shared_ptr<const spec::Document> source, std::filesystem::path folder, assets::Library& library)
    : source_(std::move(source)), folder_(std::move(folder)) {
  refuse_later_version(*source_);
  parts_ = std::make_unique<const Parts>(*source_, folder_, library);
}

Template::Template(const spec::Document& source, std::filesystem::path folder, assets::Library& library)
    : Template(std::shared_ptr<const spec::Document>(std::shared_ptr<void>(), &source), std::move(folder), library) {}

Template::~Template() = default;

bool Template::stands_for(const spec::Document& source, const std::filesystem::path& folder,
                          assets::Library& library) const {
  const auto is_unchanged = [&](const assets::File& file) { return is_unchanged_include(file, library); };
  return &source == source_.get() && folder == folder_ && std::ranges::all_of(included_files(), is_unchanged);
}

const spec::Document& Template::document() const { return parts_->document; }
const data::Variables& Template::variables() const { return parts_->variables; }
std::span<const assets::File> Template::included_files() const { return parts_->joined.files; }
std::span<const Diagnostic> Template::warnings() const { return parts_->joined.warnings; }
const TemplateSurvey& Template::survey() const { return parts_->survey; }
const Formats& Template::formats() const { return parts_->formats; }

}  // namespace offstage::scene
