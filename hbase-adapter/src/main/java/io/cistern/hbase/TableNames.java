package io.cistern.hbase;

import io.cistern.CisternException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.TableName;

/** Resolves the port's table names against a store's namespace. */
final class TableNames {
  private final String namespace;
  private final Map<String, TableName> resolved = new ConcurrentHashMap<>();

  TableNames(String namespace) {
    if (!namespace.matches("\\w+") || namespace.equals("hbase")) {
      throw new CisternException(
          "Cannot use the namespace '"
              + namespace
              + "': take letters, digits and underscores, and not 'hbase'");
    }
    this.namespace = namespace;
  }

  String namespace() {
    return namespace;
  }

  TableName resolve(String table) {
    return resolved.computeIfAbsent(table, this::parse);
  }

  private TableName parse(String table) {
    try {
      return table.contains(":") ? TableName.valueOf(table) : TableName.valueOf(namespace, table);
    } catch (IllegalArgumentException e) {
      throw new CisternException(
          "Cannot name a table '" + table + "': HBase takes letters, digits, '_', '-' and '.'", e);
    }
  }
}
