#pragma once

#include <vector>

#include "hem/core/base/partition.h"
#include "hem/core/detect/survey.h"

namespace hem {

/// Faces joined into sheets that can be wound consistently. Each sheet is to follow the winding of
/// the larger share of its area.
class Sheets {
 public:
  /// Joins faces across their `twin` sides. Where no winding suits a pair, as on a Möbius band, the
  /// pair is parted in `twin` and one of its sides is added to `parted`.
  Sheets(const Survey& survey, std::vector<Index>& twin, std::vector<Index>& parted);

  /// Joins the faces of two sides on one edge. False if no winding would suit them.
  bool join(Index side, Index other);

  /// A number below `capacity()` that the faces of one sheet share.
  Index sheet_of(Index face) const { return root_of(face).root; }
  Index capacity() const { return regions_.size(); }

  double area(Index sheet) const { return nodes_[sheet].total.with + nodes_[sheet].total.against; }

  /// The volume of a closed sheet, once it is wound consistently.
  double volume(Index sheet) const;

  /// The share of a sheet's area that is wound against the rest.
  double dissent(Index sheet) const;

  /// Whether a face is wound against its sheet.
  bool is_reversed(Index face) const;

  /// The faces by sheet.
  Partition partition() const;

 private:
  struct Size {
    double with = 0;  // the area that is wound like the root region
    double against = 0;
    double volume = 0;  // if all were wound like it

    void operator+=(const Size& other) {
      with += other.with;
      against += other.against;
      volume += other.volume;
    }
  };
  /// Union-find with parity, over regions whose faces agree already.
  struct Node {
    Index parent;
    Index size = 1;
    bool opposes_parent = false;
    Size total;
  };
  struct Root {
    Index root;
    bool opposed;
  };

  Root root_of(Index face) const;

  const Survey* survey_;
  Partition regions_;
  std::vector<Node> nodes_;
};

}  // namespace hem
