package io.cistern.server.http;

import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.util.Set;

/**
 * One method on one path.
 *
 * @param path a template, with each variable segment in braces
 * @param parameters the query parameters that it takes
 * @param timed whether {@link Limits#time} holds for its handler too
 */
public record Route(
    String method,
    String path,
    Access access,
    Set<String> parameters,
    boolean timed,
    Handler handler) {

  /** Answers a request, or throws. A handler that sends nothing answers 204. */
  @FunctionalInterface
  public interface Handler {
    void handle(Request request, Reply reply) throws IOException;
  }

  /** Returns a route that needs the full token and takes no parameters. */
  public static Route of(String method, String path, Handler handler) {
    return new Route(method, path, Access.FULL, Set.of(), true, handler);
  }

  public static Route get(String path, Handler handler) {
    return of("GET", path, handler);
  }

  public Route withAccess(Access other) {
    return new Route(method, path, other, parameters, timed, handler);
  }

  /** Returns the route with no limit on its work's time. It must limit how many run at once. */
  public Route untimed() {
    return new Route(method, path, access, parameters, false, handler);
  }

  /** Returns the route with the parameters of {@link Request#range}. */
  public Route ranged() {
    return taking("from", "to", "zone");
  }

  /** Returns the route with the parameters of {@link Reply#page}. */
  public Route paged() {
    return taking("limit", "after", "format");
  }

  /** Returns the route with more query parameters. */
  public Route taking(String... names) {
    Set<String> all = ImmutableSet.<String>builder().addAll(parameters).add(names).build();
    return new Route(method, path, access, all, timed, handler);
  }
}
