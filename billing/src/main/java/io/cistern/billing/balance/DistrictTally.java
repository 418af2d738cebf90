package io.cistern.billing.balance;

import com.google.common.collect.Comparators;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.cistern.billing.Amounts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds up one district, and what keeps its figures from being whole. */
final class DistrictTally {
  /** What can be amiss with an account or a supply meter. */
  enum Doubt {
    HELD("Accounts that are held", District.Status.INCOMPLETE),
    NOT_BILLED("Accounts with days not billed", District.Status.INCOMPLETE),
    SUPPLY_UNREADABLE("Supply meters that cannot be read", District.Status.INCOMPLETE),
    SUPPLY_SHARED("Supply meters that are linked twice", District.Status.INCOMPLETE),
    SUPPLY_UNCLAIMED("Supply meters of no account", District.Status.INCOMPLETE),
    SUPPLY_ESTIMATED("Supply meters that are partly estimated", District.Status.ESTIMATED),
    BILL_ESTIMATED("Estimated bills", District.Status.ESTIMATED),
    BILL_SHARED_OUT("Bills that count by their days here", District.Status.ESTIMATED),
    UNMETERED("Accounts with no meter, whose water counts as lost", District.Status.ESTIMATED);

    private final String text;
    private final District.Status status;

    Doubt(String text, District.Status status) {
      this.text = text;
      this.status = status;
    }
  }

  private final Multiset<Doubt> counts = EnumMultiset.create(Doubt.class);
  private final Map<Doubt, String> examples = new EnumMap<>(Doubt.class);
  private Optional<BigDecimal> supplied = Optional.empty();
  private BigDecimal billed = BigDecimal.ZERO;
  private BigDecimal unplaced = BigDecimal.ZERO;

  void supply(BigDecimal liters) {
    supplied = Optional.of(supplied.orElse(BigDecimal.ZERO).add(liters));
  }

  void bill(BigDecimal liters) {
    billed = billed.add(liters);
  }

  BigDecimal billed() {
    return billed;
  }

  /** Notes billed water that has no district, and may be this one's. */
  void doubtUnplaced(BigDecimal liters) {
    unplaced = liters;
  }

  void doubt(Doubt doubt, String example) {
    counts.add(doubt);
    examples.putIfAbsent(doubt, example);
  }

  District toDistrict(String name) {
    List<String> notes = new ArrayList<>();
    District.Status status = District.Status.WHOLE;
    if (supplied.isEmpty()) {
      notes.add("No supply meter");
      status = District.Status.INCOMPLETE;
    }
    if (unplaced.signum() != 0 && !name.isEmpty()) {
      notes.add(
          "Up to "
              + Amounts.trim(unplaced).toPlainString()
              + " L of the loss may have been billed to erased accounts, which have no district");
      status = Comparators.max(status, District.Status.ESTIMATED);
    }
    for (Doubt doubt : counts.elementSet()) {
      notes.add(
          "%s: %s, such as %s".formatted(doubt.text, counts.count(doubt), examples.get(doubt)));
      status = Comparators.max(status, doubt.status);
    }
    return new District(
        name,
        supplied.filter(liters -> !counts.contains(Doubt.SUPPLY_UNREADABLE)).map(Amounts::trim),
        Amounts.trim(billed),
        status,
        notes);
  }
}
