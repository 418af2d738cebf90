package io.cistern.server.http;

import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import io.cistern.CisternException;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.RoutingHandler;
import io.undertow.util.SameThreadExecutor;
import java.io.IOException;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Takes each request past the token check and the limits, and with its whole body to its route. */
public final class Router {
  private final AccessTokens tokens;
  private final Users users;
  private final Limits limits;
  private final Metrics metrics;
  private final Optional<ZoneId> zone;
  private final Map<Access, Capacity> capacities;

  /** What is left for one kind of request, so that readers cannot crowd out sensors. */
  private record Capacity(Semaphore places, Semaphore bytes) {}

  public Router(
      AccessTokens tokens, Users users, Limits limits, Metrics metrics, Optional<ZoneId> zone) {
    this.users = users;
    this.tokens = tokens;
    this.limits = limits;
    this.metrics = metrics;
    this.zone = zone;
    this.capacities =
        Maps.toMap(
            EnumSet.allOf(Access.class),
            access ->
                new Capacity(
                    new Semaphore(limits.inFlight()), new Semaphore(limits.memoryBytes())));
  }

  /** Returns the handler of these routes. The server must leave addresses undecoded. */
  public HttpHandler handler(List<Route> routes) {
    RoutingHandler routing = new RoutingHandler(false);
    routes.forEach(route -> routing.add(route.method(), route.path(), each -> admit(route, each)));
    return routing
        .setFallbackHandler(exchange -> refuse(exchange, 404, "/openapi.yaml lists the routes"))
        .setInvalidMethodHandler(exchange -> refuse(exchange, 405, "it takes another method"));
  }

  private void refuse(HttpServerExchange exchange, int status, String advice) {
    Deadline.start(exchange, limits.time());
    String call = exchange.getRequestMethod() + " " + exchange.getRequestPath();
    ErrorReplies.send(exchange, new HttpFailure(status, "Cannot " + call + ": " + advice));
  }

  /** Runs on an I/O thread, so that a refusal is quick however busy the workers are. */
  private void admit(Route route, HttpServerExchange exchange) {
    long start = System.nanoTime();
    exchange.addExchangeCompleteListener(
        (done, next) -> {
          metrics.answered(route, done.getStatusCode(), System.nanoTime() - start);
          next.proceed();
        });
    Deadline deadline = Deadline.start(exchange, limits.time());
    Capacity capacity = Objects.requireNonNull(capacities.get(route.access()));
    Memory memory = new Memory(capacity.bytes(), limits.memoryBytes());
    Request request = new Request(exchange, route, limits, memory, zone);
    HttpHandler admitted = same -> receive(route, exchange, request, capacity, memory, deadline);
    try {
      Optional<HashCode> personal = tokens.check(request, route.access());
      if (personal.isPresent()) {
        identify(personal.get(), route, exchange, request, deadline, admitted);
      } else {
        receive(route, exchange, request, capacity, memory, deadline);
      }
    } catch (CisternException e) {
      ErrorReplies.send(exchange, e);
    }
  }

  /**
   * Looks a person up on a worker, and goes on on the I/O thread. Every request asks the store, so
   * that whoever is removed is refused at once, by every server.
   */
  private void identify(
      HashCode token,
      Route route,
      HttpServerExchange exchange,
      Request request,
      Deadline deadline,
      HttpHandler admitted) {
    Semaphore places = Objects.requireNonNull(capacities.get(Access.FULL)).places();
    if (!places.tryAcquire()) {
      throw tooBusy();
    }
    exchange.dispatch(
        (HttpServerExchange dispatched) -> {
          deadline.beginWork();
          try {
            request.setUser(users.withToken(token).orElseThrow(AccessTokens::unknownToken));
            request.require(route.role(), route.method() + " " + route.path());
            exchange.dispatch(exchange.getIoThread(), admitted);
          } catch (RuntimeException e) {
            ErrorReplies.send(exchange, deadline.hasPassed() ? deadline.failure() : e);
          } finally {
            deadline.endWork();
            places.release();
          }
        });
  }

  private HttpFailure tooBusy() {
    return new HttpFailure(
        503, "Cannot take over " + limits.inFlight() + " requests at once: try again shortly");
  }

  /** Runs on an I/O thread, once the caller is known to be allowed. */
  private void receive(
      Route route,
      HttpServerExchange exchange,
      Request request,
      Capacity capacity,
      Memory memory,
      Deadline deadline) {
    try {
      // Collectors send parameters of their own, and cannot be told not to.
      if (route.access() == Access.FULL) {
        request.refuseUnknownParameters();
      }
    } catch (CisternException e) {
      ErrorReplies.send(exchange, e);
      return;
    }
    Upload.receive(
        exchange,
        route.access() == Access.INGEST || route.takesFile()
            ? limits.bodyBytes()
            : Limits.DOCUMENT_BYTES,
        memory,
        deadline,
        body -> {
          if (!capacity.places().tryAcquire()) {
            memory.close();
            ErrorReplies.send(exchange, tooBusy());
            return;
          }
          request.setBody(body);
          Runnable release =
              () -> {
                memory.close();
                capacity.places().release();
              };
          Runnable toWorker =
              () -> {
                exchange.startBlocking();
                exchange.dispatch(
                    (HttpServerExchange dispatched) -> {
                      try {
                        Reply reply = new Reply(exchange, request, limits, memory);
                        work(route, exchange, request, reply, deadline);
                      } finally {
                        release.run();
                      }
                    });
              };
          route
              .shortcut()
              .ifPresentOrElse(
                  shortcut -> tryFirst(shortcut, exchange, request, release, toWorker), toWorker);
        });
  }

  /** Runs on an I/O thread, and goes on there when the shortcut has ended. */
  private static void tryFirst(
      Route.Shortcut shortcut,
      HttpServerExchange exchange,
      Request request,
      Runnable release,
      Runnable toWorker) {
    BiConsumer<Boolean, @Nullable Throwable> goOn =
        (done, failure) ->
            exchange.dispatch(
                exchange.getIoThread(),
                (HttpServerExchange dispatched) -> {
                  if (failure != null) {
                    release.run();
                    ErrorReplies.send(exchange, failure);
                  } else if (done) {
                    release.run();
                    exchange.setStatusCode(204);
                  } else {
                    toWorker.run();
                  }
                });
    // An exchange that is not dispatched ends as soon as its handler returns.
    exchange.dispatch(
        SameThreadExecutor.INSTANCE,
        () -> {
          try {
            var unused = shortcut.start(request).whenComplete(goOn);
          } catch (RuntimeException | Error e) {
            goOn.accept(false, e);
          }
        });
  }

  /** Runs on a worker thread. */
  private static void work(
      Route route, HttpServerExchange exchange, Request request, Reply reply, Deadline deadline) {
    if (!route.timed()) {
      deadline.lift();
    }
    Throwable failure = null;
    deadline.beginWork();
    try {
      exchange.setStatusCode(204);
      route.handler().handle(request, reply);
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
    deadline.endWork();
    // Work that was interrupted may have ended early without failing.
    if (deadline.hasPassed()) {
      ErrorReplies.send(exchange, deadline.failure());
    } else if (failure != null) {
      ErrorReplies.send(exchange, failure);
    }
  }
}
