package io.cistern.billing.calculation;

import io.cistern.billing.Basis;
import io.cistern.usage.CatchUp;
import io.cistern.usage.Hold;
import io.cistern.usage.Measurement;
import java.util.List;
import java.util.Optional;

/** What one meter measured for a bill, and why it cannot be billed, if it cannot. */
record MeteredUse(Basis.Use use, Optional<Hold> hold) {
  static MeteredUse of(Measurement measured, BillTerms terms) {
    List<CatchUp> billed =
        terms.issued().isEmpty()
            ? List.of()
            : terms.billedUses().stream()
                .filter(use -> use.source().readsLike(measured.source()))
                .flatMap(use -> use.catchUps().stream())
                .toList();
    return new MeteredUse(
        Basis.Use.of(measured), measured.hold().or(() -> measured.holdAfter(billed)));
  }
}
