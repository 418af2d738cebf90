package io.cistern.analysis;

import io.cistern.TimeRange;

/**
 * A stretch in which water flowed through a meter in every hour.
 *
 * @param accountId the account that the meter served, or empty
 * @param ongoing whether it still flowed at the meter's last reading in the period
 * @param litersPerHour the leak's size: the flow in the quietest hour of a typical day
 * @param leakedLiters how much of the water that flow accounts for
 * @param meteredLiters all the water of the stretch
 */
public record Leak(
    String sensorId,
    String accountId,
    TimeRange span,
    boolean ongoing,
    double litersPerHour,
    double leakedLiters,
    double meteredLiters) {

  Leak withAccount(String id) {
    return new Leak(sensorId, id, span, ongoing, litersPerHour, leakedLiters, meteredLiters);
  }
}
