package io.cistern.keyvalue;

/**
 * A stored value.
 *
 * @param key the hash key, or a {@link io.cistern.container.Key} of the hash and the range
 * @param version differs after every put, also after a delete and a put of the same value
 */
public record Item(Object key, Value value, String version) {}
