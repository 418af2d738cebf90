package io.cistern.catalog;

import io.cistern.container.ContainerInfo;
import io.cistern.container.Schema;
import java.util.List;

/**
 * A container as the catalog holds it.
 *
 * @param storedNames for each column, the name under which its values are stored. It never changes
 *     and is never used again, so that renaming or dropping a column rewrites nothing
 * @param retiredNames the stored names of dropped columns
 * @param expiredBefore the reading time, in {@link Nanos}, before which an earlier expiry setting
 *     has taken everything
 */
public record Definition(
    ContainerInfo info, List<String> storedNames, List<String> retiredNames, long expiredBefore) {
  public String name() {
    return info.name();
  }

  public Schema schema() {
    return info.schema();
  }
}
