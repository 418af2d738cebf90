package io.cistern.server;

import com.google.common.io.Resources;
import io.cistern.NotFoundException;
import io.cistern.server.http.Access;
import io.cistern.server.http.Reply;
import io.cistern.server.http.Route;
import java.io.IOException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's page, scripts and styles, from the class path. They hold no data. */
final class ConsoleFiles {
  private static final String OWN = "io/cistern/server/console/";
  private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Map<String, String> LIBRARY =
      Map.of("uplot.js", UPLOT + "uPlot.esm.js", "uplot.css", UPLOT + "uPlot.min.css");
  private static final Pattern NAME = Pattern.compile("[a-z]+\\.(html|js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  private ConsoleFiles() {}

  static List<Route> routes() {
    return List.of(
        Route.get("/", (request, reply) -> send("index.html", reply)).withAccess(Access.OPEN),
        Route.get("/console/{file}", (request, reply) -> send(request.path("file"), reply))
            .withAccess(Access.OPEN));
  }

  private static void send(String name, Reply reply) throws IOException {
    Matcher parts = NAME.matcher(name);
    URL file =
        parts.matches()
            ? ConsoleFiles.class.getResource("/" + LIBRARY.getOrDefault(name, OWN + name))
            : null;
    if (file == null) {
      throw new NotFoundException("Cannot find the file " + name);
    }
    Resources.copy(file, reply.begin(TYPES.get(parts.group(1)) + "; charset=utf-8"));
  }
}
