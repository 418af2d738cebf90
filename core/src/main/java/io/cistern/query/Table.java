package io.cistern.query;

import com.google.common.collect.Sets;
import io.cistern.NotFoundException;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Names;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import io.cistern.internal.mapping.Values;
import io.cistern.internal.number.Numbers;
import io.cistern.internal.query.syntax.Expr;
import io.cistern.internal.query.syntax.Statement;
import io.cistern.internal.query.term.Term;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What a query reads: one container, all those of a name pattern, or nothing. A pattern has the
 * columns of all its containers, after one that holds the container's name.
 */
final class Table {
  /** The position of a pattern's column of container names. */
  static final int NAME_COLUMN = 0;

  private static final int MOST_LISTED = 30;

  /** About the size of a container's definition without its schema, and of a schema's column. */
  private static final int DEFINITION_BYTES = 150;

  private final Store store;
  private final Optional<Instant> asOf;
  private final String label;
  private final List<ContainerInfo> members;
  private final boolean pattern;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final Map<Integer, String> conflicts = new HashMap<>();
  private final SortedSet<Integer> used = new TreeSet<>();

  private Table(
      Store store,
      Optional<Instant> asOf,
      String label,
      List<ContainerInfo> members,
      boolean pattern) {
    this.store = store;
    this.asOf = asOf;
    this.label = label;
    this.members = members;
    this.pattern = pattern;
    if (pattern) {
      columns.add(Column.of("container", ColumnType.STRING));
    }
    members.stream().map(ContainerInfo::schema).distinct().forEach(this::addColumns);
    if (pattern) {
      String name = "container";
      while (positions.putIfAbsent(name, NAME_COLUMN) != null) {
        name = "_" + name;
      }
      columns.set(NAME_COLUMN, Column.of(name, ColumnType.STRING));
    }
  }

  static Table resolve(
      Store store, Optional<Statement.Source> from, Optional<Instant> asOf, QueryMemory memory) {
    if (from.isEmpty()) {
      return new Table(store, asOf, "a query without FROM", List.of(), false);
    }
    Statement.Source source = from.get();
    List<ContainerInfo> members =
        source.isPrefix()
            ? list(store, source, memory)
            : store.containers().find(source.name()).stream().toList();
    String label = source.name() + (source.isPrefix() ? "*" : "");
    if (members.isEmpty()) {
      throw new NotFoundException(
          String.valueOf(
              source.place().cannot("find the container " + Values.show(label)).getMessage()));
    }
    for (ContainerInfo member : members) {
      if (member.kind() != members.get(0).kind()) {
        throw source
            .place()
            .cannot(
                "read time series and collections together, such as %s and %s"
                    .formatted(members.get(0).name(), member.name()));
      }
    }
    return new Table(
        store, asOf, source.isPrefix() ? label : members.get(0).name(), members, source.isPrefix());
  }

  private static List<ContainerInfo> list(
      Store store, Statement.Source prefix, QueryMemory memory) {
    QueryMemory.Share held = memory.new Share(prefix.place(), "container definitions");
    Set<Schema> schemas = Sets.newIdentityHashSet();
    List<ContainerInfo> members = new ArrayList<>();
    store
        .containers()
        .list(prefix.name())
        .forEach(
            member -> {
              int newColumns = schemas.add(member.schema()) ? member.schema().size() : 0;
              held.add(QueryMemory.sizeOf(member.name()) + DEFINITION_BYTES * (1L + newColumns));
              members.add(member);
            });
    return members;
  }

  Store store() {
    return store;
  }

  Optional<Instant> asOf() {
    return asOf;
  }

  String label() {
    return label;
  }

  List<ContainerInfo> members() {
    return members;
  }

  boolean isPattern() {
    return pattern;
  }

  boolean isSeries() {
    return !members.isEmpty() && members.get(0).kind() == ContainerInfo.Kind.TIME_SERIES;
  }

  /** Returns the position of the time, if this is of time series. */
  int timeColumn() {
    return pattern ? 1 : 0;
  }

  List<Column> columns() {
    return columns;
  }

  /** Returns the positions of the columns that the query has named so far. */
  SortedSet<Integer> used() {
    return used;
  }

  /** Returns a column's position, or -1. */
  int indexOf(String name) {
    return positions.getOrDefault(Names.fold(name), -1);
  }

  /** Returns a term for a column, and notes that it must be read. */
  Term column(Expr.Name name) {
    int position = indexOf(name.name());
    if (position < 0) {
      throw name.place()
          .cannot(
              "find the column %s in %s, which has %s%s"
                  .formatted(
                      Values.show(name.name()),
                      label,
                      columns.stream().limit(MOST_LISTED).map(Column::name).toList(),
                      columns.size() > MOST_LISTED ? " and more" : ""));
    }
    if (conflicts.containsKey(position)) {
      throw name.place()
          .cannot(
              "read the column '%s' of %s: it is %s"
                  .formatted(columns.get(position).name(), label, conflicts.get(position)));
    }
    used.add(position);
    return Term.column(name.place(), columns.get(position).type(), position);
  }

  /** Each series keeps its source's name for the time, so all those names mean one column. */
  private void addColumns(Schema schema) {
    for (int i = 0; i < schema.size(); i++) {
      Column column = schema.column(i);
      boolean time = i == 0 && isSeries();
      int position = time ? timeColumn() : indexOf(column.name());
      if (position < 0 || position == columns.size()) {
        position = columns.size();
        columns.add(column);
      }
      positions.putIfAbsent(Names.fold(column.name()), position);
      ColumnType known = columns.get(position).type();
      if (known != column.type() && known.isNumeric() && column.type().isNumeric()) {
        boolean whole = Numbers.isWhole(known) && Numbers.isWhole(column.type());
        columns.set(
            position, Column.of(column.name(), whole ? ColumnType.LONG : ColumnType.DOUBLE));
      } else if (known != column.type()) {
        conflicts.put(position, known + " in one container and " + column.type() + " in another");
      }
    }
  }
}
