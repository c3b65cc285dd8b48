#pragma once

// The numbers behind predicates.h and exact_point.h. Nothing else needs this header.

#include <array>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>

#include "hem/core/geometry/vec.h"

namespace hem {

/// An integer times a power of two, which holds any sum or product of finite doubles.
class Exact {
 public:
  Exact() = default;

  Exact(double value) {
    if (value == 0) return;
    const auto whole = static_cast<std::int64_t>(std::frexp(value, &exponent_) * 0x1p53);
    const int zeros = std::countr_zero(static_cast<std::uint64_t>(whole));
    digits_ = whole >> zeros;
    exponent_ += zeros - 53;
  }

  int sign() const { return digits_.sign(); }

  Exact operator-() const { return {-digits_, exponent_}; }

  friend Exact operator*(const Exact& a, const Exact& b) {
    return {a.digits_ * b.digits_, a.exponent_ + b.exponent_};
  }

  friend Exact operator+(const Exact& a, const Exact& b) { return combine(a, b, std::plus{}); }
  friend Exact operator-(const Exact& a, const Exact& b) { return combine(a, b, std::minus{}); }

  /// The double nearest to a / b, for positive b. Clears `is_exact` if they differ.
  friend double quotient(const Exact& a, const Exact& b, bool& is_exact) {
    if (a.sign() == 0) return 0;
    const Integer size = abs(a.digits_);
    const int shift = 55 + static_cast<int>(msb(b.digits_)) - static_cast<int>(msb(size));
    Integer whole;
    Integer rest;
    divide_qr(size << std::max(shift, 0), b.digits_ << std::max(-shift, 0), whole, rest);
    // Beyond the 53 bits that stay, the lowest need only say that something was left over.
    const std::int64_t bits = whole.convert_to<std::int64_t>() * 2 + (rest.is_zero() ? 0 : 1);
    const auto rounded = static_cast<double>(bits);
    const double result = std::ldexp(rounded, a.exponent_ - b.exponent_ - shift - 1);
    is_exact = is_exact && static_cast<std::int64_t>(rounded) == bits && std::isnormal(result);
    return a.sign() * result;
  }

 private:
  /// Up to 512 bits need no allocation.
  using Integer = boost::multiprecision::number<
      boost::multiprecision::cpp_int_backend<512, 0, boost::multiprecision::signed_magnitude,
                                             boost::multiprecision::unchecked>,
      boost::multiprecision::et_off>;

  Exact(Integer digits, int exponent) : digits_(std::move(digits)), exponent_(exponent) {}

  static Exact combine(const Exact& a, const Exact& b, const auto& operation) {
    if (b.sign() == 0) return a;
    if (a.sign() == 0 || a.exponent_ == b.exponent_)
      return {operation(a.digits_, b.digits_), b.exponent_};
    if (a.exponent_ > b.exponent_)
      return {operation(a.digits_ << (a.exponent_ - b.exponent_), b.digits_), b.exponent_};
    return {operation(a.digits_, b.digits_ << (b.exponent_ - a.exponent_)), a.exponent_};
  }

  Integer digits_;
  int exponent_ = 0;
};

struct ExactVec {
  std::array<Exact, 3> at;

  static ExactVec of(const Vec3& v) { return {{v.x(), v.y(), v.z()}}; }
  const Exact& operator[](int axis) const { return at[static_cast<std::size_t>(axis)]; }

  ExactVec operator+(const ExactVec& v) const {
    return {{at[0] + v[0], at[1] + v[1], at[2] + v[2]}};
  }
  ExactVec operator-(const ExactVec& v) const {
    return {{at[0] - v[0], at[1] - v[1], at[2] - v[2]}};
  }
  ExactVec operator*(const Exact& s) const { return {{at[0] * s, at[1] * s, at[2] * s}}; }
  Exact dot(const ExactVec& v) const { return at[0] * v[0] + at[1] * v[1] + at[2] * v[2]; }

  ExactVec cross(const ExactVec& v) const {
    return {
        {at[1] * v[2] - at[2] * v[1], at[2] * v[0] - at[0] * v[2], at[0] * v[1] - at[1] * v[0]}};
  }
};

inline ExactVec exact_normal(const Vec3& a, const Vec3& b, const Vec3& c) {
  const ExactVec from = ExactVec::of(a);
  return (ExactVec::of(b) - from).cross(ExactVec::of(c) - from);
}

}  // namespace hem
