package io.cistern.billing;

import com.google.common.collect.ListMultimap;
import io.cistern.account.Meter;
import io.cistern.account.Meters;
import io.cistern.container.Store;
import io.cistern.usage.Measurement;
import io.cistern.usage.MeterReader;
import io.cistern.usage.MeterSpan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Links, measures and prices many drafts with a few scans for all of them. */
final class Drafter implements AutoCloseable {
  private final Meters meters;
  private final MeterReader reader;
  private final TariffBook book;

  Drafter(Store store, RunPlan plan) {
    this.meters = new Meters(store).asOf(plan.asOf());
    this.reader = new MeterReader(store, plan.asOf(), plan.rules());
    this.book = new TariffBook(store);
  }

  /** Finds the meters of drafts, no two of which may be for one account. */
  void link(Collection<Draft> drafts) {
    if (!drafts.isEmpty()) {
      ListMultimap<String, Meter> found =
          meters.ofAccounts(drafts.stream().map(draft -> draft.account).toList());
      drafts.forEach(draft -> draft.link(found.get(draft.account.id())));
    }
  }

  void measureAndPrice(Collection<Draft> drafts) {
    List<MeterSpan> spans = new ArrayList<>(drafts.size());
    List<Consumer<Measurement>> takers = new ArrayList<>(drafts.size());
    for (Draft draft : drafts) {
      draft.findTerms(book);
      for (int i = 0; i < draft.spans.size(); i++) {
        int position = i;
        spans.add(draft.spans.get(i));
        takers.add(measured -> draft.add(position, measured));
      }
    }
    for (int start = 0; start < spans.size(); start += 2 * MeterReader.PAGE) {
      int offset = start;
      reader.read(
          spans.subList(start, Math.min(spans.size(), start + 2 * MeterReader.PAGE)),
          (measured, index) -> takers.get(offset + index).accept(measured));
    }
    drafts.forEach(Draft::price);
  }

  Set<String> sensorsBehind(Meter meter) {
    return reader.sensorsBehind(meter);
  }

  @Override
  public void close() {
    reader.close();
  }
}
