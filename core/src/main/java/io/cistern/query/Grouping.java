package io.cistern.query;

import com.google.common.base.Ascii;
import io.cistern.aggregate.Aggregate;
import io.cistern.aggregate.Windows;
import io.cistern.column.ColumnType;
import io.cistern.internal.query.syntax.Expr;
import io.cistern.internal.query.syntax.Place;
import io.cistern.internal.query.syntax.Statement;
import io.cistern.internal.query.term.Scope;
import io.cistern.internal.query.term.Term;
import io.cistern.internal.query.term.TimeFunctions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What a query groups by and what it aggregates. A group becomes one row: its keys, the start of
 * its window, then each aggregate.
 */
final class Grouping {
  static final String WINDOW_START = "window_start";

  /** One aggregate of one measure. */
  record Output(int measure, Aggregate aggregate) {}

  final List<Term> keys = new ArrayList<>();
  final List<Measure> measures = new ArrayList<>();
  final List<Output> outputs = new ArrayList<>();
  Optional<Windows> windows = Optional.empty();

  private final Table table;
  private final Scope rowScope;
  private final Map<String, Integer> keyPositions = new HashMap<>();
  private final Map<String, Integer> measurePositions = new HashMap<>();

  Grouping(List<Statement.Group> groups, Table table, Scope rowScope) {
    this.table = table;
    this.rowScope = rowScope;
    for (Statement.Group group : groups) {
      if (group.zone().isPresent()
          || (group.value() instanceof Expr.Name word
              && table.indexOf(word.name()) < 0
              && Windows.Unit.find(word.name()).isPresent())) {
        setWindows(group);
      } else {
        keyPositions.put(group.value().signature(), keys.size());
        keys.add(rowScope.compileOrdered(group.value()));
      }
    }
  }

  static boolean hasAggregate(Expr expr) {
    if (expr instanceof Expr.Call call) {
      for (Expr argument : call.arguments()) {
        if (hasAggregate(argument)) {
          return true;
        }
      }
      return Measure.FUNCTIONS.containsKey(call.name());
    }
    return false;
  }

  /** Returns whether the keys are the same throughout each time series. */
  boolean keysAreContainers() {
    return table.isSeries()
        && keys.stream().allMatch(key -> table.isPattern() && key.column() == Table.NAME_COLUMN);
  }

  /** Returns whether each group's rows come together, so that groups can stream. */
  boolean streams() {
    return keysAreContainers() && (!table.isPattern() || !keys.isEmpty());
  }

  /** Finds an expression among a group's columns, adding it if it is an aggregate. */
  Optional<Term> resolve(Expr expr) {
    Integer key = keys.isEmpty() ? null : keyPositions.get(expr.signature());
    if (key != null) {
      return Optional.of(Term.column(expr.place(), keys.get(key).type(), key));
    } else if (expr instanceof Expr.Call call && Measure.FUNCTIONS.containsKey(call.name())) {
      return Optional.of(aggregate(call));
    } else if (expr instanceof Expr.Name name) {
      if (windows.isPresent() && Ascii.equalsIgnoreCase(name.name(), WINDOW_START)) {
        return Optional.of(Term.column(expr.place(), ColumnType.TIMESTAMP, keys.size()));
      }
      throw table
          .column(name)
          .place()
          .cannot("show '" + name.name() + "' for a whole group: aggregate it, or group by it");
    }
    return Optional.empty();
  }

  String describe() {
    return "%s%s%s"
        .formatted(
            keys.isEmpty() && windows.isEmpty()
                ? "all rows"
                : streams() ? "streaming" : "in memory",
            keys.isEmpty() ? "" : ", by " + keys.size() + (keys.size() == 1 ? " key" : " keys"),
            windows.map(by -> ", by " + by.unit() + " in " + by.zone()).orElse(""));
  }

  private void setWindows(Statement.Group group) {
    Place place = group.value().place();
    if (!table.isSeries()) {
      throw place.cannot("group a collection by window: group by TIMESTAMP_TRUNC of a column");
    } else if (windows.isPresent()) {
      throw place.cannot("group by two windows");
    }
    windows =
        Optional.of(
            new Windows(
                TimeFunctions.windowUnit(group.value()),
                group
                    .zone()
                    .map(rowScope::zone)
                    .orElseGet(() -> rowScope.context().requireZone(place))));
  }

  private Term aggregate(Expr.Call call) {
    call.expect(1, 1);
    Aggregate aggregate = Objects.requireNonNull(Measure.FUNCTIONS.get(call.name()));
    if (aggregate == Aggregate.TIME_WEIGHTED_MEAN && !isWithinOneSeries()) {
      throw call.place()
          .cannot("use TIME_AVG here: it needs one time series, or GROUP BY container");
    }
    Expr given = call.arguments().get(0);
    Expr argument =
        given instanceof Expr.Star && aggregate == Aggregate.COUNT
            ? new Expr.Literal(given.place(), true)
            : given;
    int measure = measurePositions.computeIfAbsent(argument.signature(), absent -> measures.size());
    if (measure == measures.size()) {
      measures.add(new Measure(rowScope.compile(argument)));
    }
    outputs.add(new Output(measure, aggregate));
    return Term.column(
        call.place(), measures.get(measure).want(aggregate), keys.size() + outputs.size());
  }

  private boolean isWithinOneSeries() {
    return table.isSeries()
        && (!table.isPattern() || keys.stream().anyMatch(key -> key.column() == Table.NAME_COLUMN));
  }
}
