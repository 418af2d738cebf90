package io.cistern.server.http;

import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * One method on one path.
 *
 * @param path a template, with each variable segment in braces
 * @param role the least that a person needs
 * @param parameters the query parameters that it takes
 * @param timed whether {@link Limits#time} holds for its handler too
 * @param takesFile whether its body may be as large as that of a write
 * @param shortcut is tried before the handler
 */
public record Route(
    String method,
    String path,
    Access access,
    Role role,
    Set<String> parameters,
    boolean timed,
    boolean takesFile,
    Optional<Shortcut> shortcut,
    Handler handler) {

  /** Answers a request, or throws. A handler that sends nothing answers 204. */
  @FunctionalInterface
  public interface Handler {
    void handle(Request request, Reply reply) throws IOException;
  }

  /** A way to answer 204 without holding a thread. */
  @FunctionalInterface
  public interface Shortcut {
    /**
     * Starts on a request. It runs on an I/O thread, so it must be quick and never wait.
     *
     * @return whether that was all; if not, the request goes to the handler
     */
    CompletableFuture<Boolean> start(Request request);
  }

  /**
   * Returns a route that takes no parameters. A viewer may call a GET; any other method needs the
   * full token, unless {@link #forRole} says otherwise.
   */
  public static Route of(String method, String path, Handler handler) {
    Role role = method.equals("GET") ? Role.VIEWER : Role.ADMINISTRATOR;
    return new Route(
        method, path, Access.FULL, role, Set.of(), true, false, Optional.empty(), handler);
  }

  public static Route get(String path, Handler handler) {
    return of("GET", path, handler);
  }

  public Route withAccess(Access other) {
    return new Route(method, path, other, role, parameters, timed, takesFile, shortcut, handler);
  }

  /** Returns the route for the people who have at least this role. */
  public Route forRole(Role least) {
    return new Route(method, path, access, least, parameters, timed, takesFile, shortcut, handler);
  }

  public Route withShortcut(Shortcut quick) {
    return new Route(
        method, path, access, role, parameters, timed, takesFile, Optional.of(quick), handler);
  }

  public Route withFileAsBody() {
    return new Route(method, path, access, role, parameters, timed, true, shortcut, handler);
  }

  /** Returns the route with no limit on its work's time. It must limit how many run at once. */
  public Route untimed() {
    return new Route(method, path, access, role, parameters, false, takesFile, shortcut, handler);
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
    return new Route(method, path, access, role, all, timed, takesFile, shortcut, handler);
  }
}
