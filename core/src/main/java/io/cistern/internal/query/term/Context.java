package io.cistern.internal.query.term;

import static io.cistern.OptionName.option;

import io.cistern.internal.query.syntax.Expr;
import io.cistern.internal.query.syntax.Place;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a query takes from outside its text.
 *
 * @param now gives the same instant each time
 * @param zone the zone of local times and windows that name none
 */
public record Context(
    Map<String, Optional<Object>> parameters, Supplier<Instant> now, Optional<ZoneId> zone) {

  @Nullable Object valueOf(Expr.Parameter parameter) {
    Optional<Object> bound = parameters.get(parameter.name());
    if (bound == null) {
      throw parameter.place().cannot("run the query: no value is bound to this parameter");
    }
    return bound.orElse(null);
  }

  /** Returns the zone for something that names none. Zones are never guessed. */
  public ZoneId requireZone(Place place) {
    return zone.orElseThrow(
        () ->
            place.cannot(
                "tell the time zone: name it here, pass "
                    + option("zone")
                    + ", or set cistern.zone"));
  }
}
