package io.cistern.internal.collection;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;

/** The layout of each collection, as the catalog defines it now. Thread-safe. */
final class Layouts {
  private final Catalog catalog;
  private final Cache<String, Layout> recent = CacheBuilder.newBuilder().maximumSize(1000).build();

  Layouts(Catalog catalog) {
    this.catalog = catalog;
  }

  Layout get(String name) {
    return of(catalog.get(name));
  }

  @SuppressWarnings("ReferenceEquality") // the catalog hands out one instance until it reads again
  Layout of(Definition definition) {
    Layout layout = recent.getIfPresent(definition.name());
    if (layout == null || layout.definition() != definition) {
      layout = new Layout(definition);
      recent.put(definition.name(), layout);
    }
    return layout;
  }
}
