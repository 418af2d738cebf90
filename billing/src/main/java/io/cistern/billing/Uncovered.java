package io.cistern.billing;

import io.cistern.TimeRange;

/**
 * Time before a run's period, since the last one, that no period covers for some accounts.
 *
 * @param example one of those accounts
 */
public record Uncovered(TimeRange time, long accounts, String example) {

  public Uncovered plus(Uncovered more) {
    return new Uncovered(time, accounts + more.accounts, example);
  }
}
