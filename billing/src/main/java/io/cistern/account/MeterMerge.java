package io.cistern.account;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What one sensor's stored rows become when a file brings new ones. */
final class MeterMerge {
  private MeterMerge() {}

  /**
   * Merges rows. Columns that the file lacks keep their stored values. The file's links replace the
   * stored links of the same account or of the same span; other links stay.
   */
  static List<Meter> merge(List<Meter> stored, List<Meter> given, Set<String> columns) {
    List<Meter> plain = given.stream().filter(meter -> !meter.isLink()).toList();
    List<Meter> links = given.stream().filter(Meter::isLink).distinct().toList();
    if (links.isEmpty()) {
      Meter settings = plain.get(plain.size() - 1);
      boolean unlinks = stored.isEmpty() || columns.contains("account_id");
      return unlinks
          ? List.of(completed(settings, stored, columns))
          : stored.stream().map(old -> old.taking(settings, columns::contains)).toList();
    }
    List<Meter> merged = new ArrayList<>();
    for (Meter old : stored) {
      if (old.isLink() && links.stream().noneMatch(link -> replaces(link, old))) {
        merged.add(old);
      }
    }
    for (Meter link : links) {
      Meter filled =
          plain.isEmpty()
              ? link
              : link.taking(plain.get(plain.size() - 1), column -> link.text(column).isEmpty());
      merged.add(completed(filled, stored, columns));
    }
    return merged;
  }

  private static boolean replaces(Meter link, Meter old) {
    return link.accountId().equals(old.accountId())
        || (link.text("from").equals(old.text("from")) && link.text("to").equals(old.text("to")));
  }

  private static Meter completed(Meter meter, List<Meter> stored, Set<String> columns) {
    if (stored.isEmpty()) {
      return meter;
    }
    Optional<Meter> same =
        stored.stream()
            .filter(old -> old.accountId().equals(meter.accountId()))
            .max(Comparator.comparing(old -> old.text("from").equals(meter.text("from"))));
    return meter.taking(
        same.orElseGet(() -> stored.get(stored.size() - 1).unlinked()),
        column -> !columns.contains(column) && meter.text(column).isEmpty());
  }
}
