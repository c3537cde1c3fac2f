#pragma once

#include <span>
#include <unordered_map>

#include "io/place.hpp"

// The syntax that STEP and IFC share: ISO 10303-21.

namespace abut::detail {

/// A statement such as `#12=CARTESIAN_POINT('',(0.,0.,1.));`.
struct Entity {
  std::uint64_t id = 0, line = 0;
  std::string_view type{};       ///< Empty for an entity of several types.
  std::string_view arguments{};  ///< With their brackets.
  std::size_t first_reference = 0, reference_count = 0;
};

class ExchangeFile {
 public:
  /// Throws Error with the line if the text is cut short, a statement is malformed, a number is
  /// used twice, or a reference leads nowhere. `file` must outlive this.
  ExchangeFile(std::string text, const Place& file);
  ExchangeFile(const ExchangeFile&) = delete;
  ExchangeFile& operator=(const ExchangeFile&) = delete;
  ~ExchangeFile() = default;

  /// The text, with comments blanked.
  std::string_view text() const { return text_; }
  std::span<const Entity> entities() const { return entities_; }
  Place place(const Entity& entity) const { return at_line(file_, entity.line); }

  /// Null if there is none.
  const Entity* find(std::uint64_t id) const;

  /// The numbers of all the entities that one refers to.
  std::span<const std::uint64_t> references(const Entity& entity) const {
    return std::span(references_).subspan(entity.first_reference, entity.reference_count);
  }

  /// Throws Error if references lead in a circle, which no reader of geometry survives.
  void reject_loops() const;

  /// An argument, counted from 0. Throws Error if there are too few.
  std::string_view argument(const Entity& entity, std::size_t index) const;

  /// What a value of `from` refers to. Throws Error if it is not a reference.
  const Entity& target(const Entity& from, std::string_view value) const;

  /// What an argument refers to, or null if it is unset.
  const Entity* optional(const Entity& entity, std::size_t index) const;
  const Entity& required(const Entity& entity, std::size_t index) const {
    return target(entity, argument(entity, index));
  }

  /// An argument as a finite number, plain or as in `IFCREAL(2.)`.
  double number(const Entity& entity, std::size_t index) const;

 private:
  void scan();
  void add_statement(std::string_view statement, std::uint64_t line);
  void check_values(Entity& entity);

  std::string text_;
  std::string_view file_;
  std::vector<Entity> entities_;
  std::vector<std::uint64_t> references_;
  std::unordered_map<std::uint64_t, std::size_t> index_of_;
};

/// The values in `(a,b,(c,d))`. Anything that is not in brackets has none.
std::vector<std::string_view> list_items(std::string_view list);

/// A quoted value as UTF-8, with its escapes undone. Anything else gives no text.
std::string exchange_string(std::string_view value);

}  // namespace abut::detail
