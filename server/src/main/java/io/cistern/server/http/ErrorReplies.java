package io.cistern.server.http;

import io.cistern.CisternException;
import io.cistern.CorruptStoreException;
import io.cistern.NotFoundException;
import io.cistern.internal.text.Json;
import io.undertow.io.UndertowOutputStream;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xnio.IoUtils;

/** Turns what a route throws into a status and a body that InfluxDB clients of both kinds read. */
final class ErrorReplies {
  private static final Logger LOG = LoggerFactory.getLogger(ErrorReplies.class);

  private ErrorReplies() {}

  static void send(HttpServerExchange exchange, Throwable failure) {
    int status = status(failure);
    boolean clientGone = !exchange.getConnection().isOpen();
    // Being too busy is no fault, and would log a stack trace for each request that is turned away.
    boolean fault = status >= 500 && !(failure instanceof HttpFailure);
    if (!clientGone && (fault || exchange.isResponseStarted())) {
      LOG.warn("{} {} failed", exchange.getRequestMethod(), exchange.getRequestPath(), failure);
    }

    if (exchange.isResponseStarted() || clientGone) {
      IoUtils.safeClose(exchange.getConnection());
      exchange.setPersistent(false);
      return;
    }
    if (exchange.isBlocking() && exchange.getOutputStream() instanceof UndertowOutputStream out) {
      out.resetBuffer();
    }
    String message =
        failure instanceof CisternException
            ? String.valueOf(failure.getMessage())
            : "Cannot answer after an unexpected error: see the server's log";
    exchange.getResponseHeaders().remove("Link");
    exchange.setStatusCode(status).getResponseHeaders().put(Headers.CONTENT_TYPE, Reply.JSON);
    if (status == 401) {
      exchange.getResponseHeaders().put(Headers.WWW_AUTHENTICATE, "Bearer");
    } else if (status == 429 || status == 503) {
      exchange.getResponseHeaders().put(Headers.RETRY_AFTER, "1");
    }
    exchange
        .getResponseSender()
        .send(
            Json.MAPPER
                .createObjectNode()
                .put("code", code(status))
                .put("message", message)
                .put("error", message)
                .toString());
  }

  private static int status(Throwable failure) {
    if (failure instanceof HttpFailure known) {
      return known.status();
    } else if (failure instanceof CisternException own && !(own instanceof CorruptStoreException)) {
      // Collectors drop their readings on any 4xx, so that is only for a mistake in the request.
      return own.isStoreSide() ? 503 : own instanceof NotFoundException ? 404 : 400;
    }
    return 500;
  }

  private static String code(int status) {
    return switch (status) {
      case 400 -> "invalid";
      case 401 -> "unauthorized";
      case 403 -> "forbidden";
      case 404 -> "not found";
      case 405 -> "method not allowed";
      case 413 -> "request too large";
      case 415 -> "unsupported media type";
      case 422 -> "unprocessable entity";
      case 429 -> "too many requests";
      case 503 -> "unavailable";
      default -> "internal error";
    };
  }
}
