#include <StepBasic_ProductDefinition.hxx>
#include <StepRepr_MappedItem.hxx>
#include <StepRepr_NextAssemblyUsageOccurrence.hxx>
#include <StepRepr_ProductDefinitionShape.hxx>
#include <StepRepr_Representation.hxx>
#include <StepRepr_RepresentationMap.hxx>
#include <StepRepr_RepresentationRelationshipWithTransformation.hxx>
#include <StepRepr_SpecifiedHigherUsageOccurrence.hxx>
#include <StepShape_ContextDependentShapeRepresentation.hxx>
#include <StepShape_ShapeDefinitionRepresentation.hxx>
#include <TransferBRep.hxx>
#include <set>

#include "io/occt/stages.hpp"

// A usage says that one product is in another. OpenCASCADE 7.6 passes over any that it can't place.

namespace abut::detail {
namespace {

using Usage = StepRepr_AssemblyComponentUsage;
using DirectUsage = StepRepr_NextAssemblyUsageOccurrence;
using UsagePlacing = StepShape_ContextDependentShapeRepresentation;
using ShapeLink = StepRepr_ShapeRepresentationRelationship;
using MovingLink = StepRepr_RepresentationRelationshipWithTransformation;

template <class Type>
std::vector<Handle(Type)> entities_of(const StepData_StepModel& model) {
  std::vector<Handle(Type)> found;
  for (int i = 1; i <= model.NbEntities(); ++i) {
    if (const auto entity = Handle(Type)::DownCast(model.Value(i))) found.push_back(entity);
  }
  return found;
}

// Compares the assembly that the file states with what was transferred. Keys are entity numbers.
class UsageAudit {
 public:
  UsageAudit(const StepData_StepModel& model, const Handle(Transfer_TransientProcess) & process,
             CadScene& scene)
      : model_(model), process_(process), scene_(scene) {}

  void run() {
    for (const auto& placing : entities_of<UsagePlacing>(model_)) add_placing(placing);
    find_owners();
    count_mapped_items();
    const std::vector<Handle(Usage)> usages = entities_of<Usage>(model_);
    for (const auto& usage : usages) with_content_.insert(id(usage->RelatingProductDefinition()));
    for (const auto& usage : usages) check_usage(usage);
    for (const auto& link : entities_of<MovingLink>(model_)) {
      const std::set<int>&first = owners_[id(link->Rep1())], &second = owners_[id(link->Rep2())];
      if (placing_links_.contains(id(link)) || was_transferred(link)) continue;
      if (first.empty() || second.empty() || first == second) continue;
      warn(link, "places a part but belongs to no usage, so the part is left out or misplaced");
    }
  }

 private:
  int id(const Handle(Standard_Transient) & entity) const {
    return entity.IsNull() ? 0 : model_.IdentLabel(entity);
  }

  bool was_transferred(const Handle(Standard_Transient) & entity) const {
    return !TransferBRep::ShapeResult(process_, entity).IsNull();
  }

  void warn(const Handle(Standard_Transient) & entity, const char* fault) {
    scene_.warnings.push_back(
        {static_cast<std::uint64_t>(id(entity)), step_name(model_, entity) + " " + fault});
  }

  void add_placing(const Handle(UsagePlacing) & placing) {
    const Handle(ShapeLink) link = placing->RepresentationRelation();
    const auto owner = placing->RepresentedProductRelation();
    if (link.IsNull() || owner.IsNull()) return;
    const auto usage = Handle(Usage)::DownCast(owner->Definition().Value());
    if (usage.IsNull()) return;
    placing_links_.insert(id(link));
    const auto [entry, is_new] = link_of_.try_emplace(id(usage), link);
    const Handle(ShapeLink)& earlier = entry->second;
    if (earlier != link && earlier->Rep1() == link->Rep1() && earlier->Rep2() == link->Rep2()) {
      warn(placing, "places a usage a second time, and only one placement is read");
    }
  }

  // A product owns its shape, and the shapes that are joined to that one without a transform.
  void find_owners() {
    for (const auto& definition : entities_of<StepShape_ShapeDefinitionRepresentation>(model_)) {
      const auto property = definition->Definition().PropertyDefinition();
      if (property.IsNull()) continue;
      const int product = id(property->Definition().ProductDefinition());
      if (product == 0) continue;
      owners_[id(definition->UsedRepresentation())].insert(product);
      with_content_.insert(product);
    }
    auto direct = owners_;
    for (const auto& link : entities_of<ShapeLink>(model_)) {
      if (link->IsKind(STANDARD_TYPE(MovingLink)) || placing_links_.contains(id(link))) continue;
      const int first = id(link->Rep1()), second = id(link->Rep2());
      for (const auto& [from, to] : {std::pair(first, second), {second, first}}) {
        owners_[to].insert(direct[from].begin(), direct[from].end());
      }
    }
  }

  void count_mapped_items() {
    for (const auto& shape : entities_of<StepRepr_Representation>(model_)) {
      for (int i = 1; !shape->Items().IsNull() && i <= shape->NbItems(); ++i) {
        const auto item = Handle(StepRepr_MappedItem)::DownCast(shape->ItemsValue(i));
        if (item.IsNull() || item->MappingSource().IsNull() || !was_transferred(item)) continue;
        for (const int child : owners_[id(item->MappingSource()->MappedRepresentation())]) {
          for (const int parent : owners_[id(shape)]) ++mapped_[{parent, child}];
        }
      }
    }
  }

  void check_usage(const Handle(Usage) & usage) {
    // This kind only names an instance that other usages make.
    if (usage->IsKind(STANDARD_TYPE(StepRepr_SpecifiedHigherUsageOccurrence))) return;
    const int parent = id(usage->RelatingProductDefinition());
    const int child = id(usage->RelatedProductDefinition());
    const auto link = link_of_.find(id(usage));
    const bool has_link = link != link_of_.end();
    if (was_transferred(usage)) {
      if (has_link) check_link(link->second, parent, child);
      return;
    }
    // A bill of materials may list things with no shape, such as glue.
    if (!has_link && !with_content_.contains(child)) return;
    // A MAPPED_ITEM in the assembly's shape is the other way to place a usage.
    if (mapped_[{parent, child}]-- > 0) return;
    if (!usage->IsKind(STANDARD_TYPE(DirectUsage))) {
      warn(usage, "is not a NEXT_ASSEMBLY_USAGE_OCCURRENCE, so its part is left out or misplaced");
    } else if (has_link) {
      warn(usage, "is a usage whose part could not be read, and is left out");
    } else {
      warn(usage, "is a usage with no placement, so its part is left out");
    }
  }

  void check_link(const Handle(ShapeLink) & link, int parent, int child) {
    const auto first = link->Rep1(), second = link->Rep2();
    if (first.IsNull() || second.IsNull()) return;
    const auto may_own = [&](int product, const Handle(StepRepr_Representation) & shape) {
      const std::set<int>& owners = owners_[id(shape)];
      return owners.empty() || owners.contains(product);
    };
    if (!(may_own(child, first) && may_own(parent, second)) &&
        !(may_own(parent, first) && may_own(child, second))) {
      warn(link, "joins other products than its usage does, so a part may be misplaced");
    } else if (!link->IsKind(STANDARD_TYPE(MovingLink)) &&
               first->ContextOfItems() != second->ContextOfItems()) {
      warn(link, "has no transformation, so its part is put at its assembly's origin");
    }
  }

  const StepData_StepModel& model_;
  Handle(Transfer_TransientProcess) process_;
  CadScene& scene_;
  std::map<int, Handle(ShapeLink)> link_of_;   // By usage.
  std::map<int, std::set<int>> owners_;        // Products, by shape.
  std::map<std::pair<int, int>, int> mapped_;  // Items not yet matched, by parent and child.
  std::set<int> placing_links_, with_content_;
};

}  // namespace

void audit_step_usages(const StepData_StepModel& model,
                       const Handle(Transfer_TransientProcess) & process, CadScene& scene) {
  UsageAudit(model, process, scene).run();
}

void reject_cyclic_assembly(const StepData_StepModel& model) {
  enum class Visit : std::uint8_t { unseen, open, done };
  std::vector<Visit> visits(model.NbEntities() + 1);
  std::map<int, std::vector<Handle(DirectUsage)>> usages_in;
  for (const auto& usage : entities_of<DirectUsage>(model)) {
    const auto parent = usage->RelatingProductDefinition();
    if (parent.IsNull() || usage->RelatedProductDefinition().IsNull()) continue;
    usages_in[model.Number(parent)].push_back(usage);
  }
  std::vector<std::pair<int, std::size_t>> path;  // A product and its next usage.
  for (const auto& root : usages_in) {
    if (visits[root.first] == Visit::unseen) path.emplace_back(root.first, 0);
    while (!path.empty()) {
      const int product = path.back().first;
      const std::size_t step = path.back().second++;
      const auto usages = usages_in.find(product);
      if (usages == usages_in.end() || step == usages->second.size()) {
        visits[product] = Visit::done;
        path.pop_back();
        continue;
      }
      visits[product] = Visit::open;
      const Handle(DirectUsage)& usage = usages->second[step];
      const int child = model.Number(usage->RelatedProductDefinition());
      if (visits[child] == Visit::open) {
        throw CadFailure(model.IdentLabel(usage),
                         step_name(model, usage) + " makes an assembly contain itself");
      }
      if (visits[child] == Visit::unseen) path.emplace_back(child, 0);
    }
  }
}

}  // namespace abut::detail
