package io.cistern.billing;

import io.cistern.TimeRange;
import io.cistern.usage.MeterSpan;
import java.util.Optional;

/**
 * Time before a run's period, since the last one, that no period covers for some accounts.
 *
 * @param example one of those accounts
 */
public record Uncovered(TimeRange time, long accounts, String example) {
  static Optional<Uncovered> before(Draft draft) {
    History last = draft.nearest.get(Side.EARLIER);
    if (last == null
        || Side.EARLIER.adjoins(draft.period, last.period())
        || draft.spans.stream().allMatch(MeterSpan::startsLink)) {
      return Optional.empty();
    }
    TimeRange time = new TimeRange(last.period().range().to(), draft.period.range().from());
    return Optional.of(new Uncovered(time, 1, draft.account.id()));
  }

  Uncovered plus(Uncovered more) {
    return new Uncovered(time, accounts + more.accounts, example);
  }
}
