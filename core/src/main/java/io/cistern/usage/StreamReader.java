package io.cistern.usage;

import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.StorageException;
import io.cistern.TimeRange;
import io.cistern.account.Meter;
import io.cistern.account.Sensors;
import io.cistern.container.Names;
import io.cistern.container.Store;
import io.cistern.datastream.DatastreamRead;
import io.cistern.datastream.Datastreams;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the meters that name a datastream, or whose column has annotations. */
final class StreamReader implements AutoCloseable {
  private final Datastreams streams;
  private final Rules rules;

  StreamReader(Store store, Instant asOf, Rules rules) {
    this.streams = Datastreams.open(store).asOf(asOf);
    this.rules = rules;
  }

  /** Returns the datastream to read a meter through, unless its raw column will do. */
  Optional<String> idOf(Meter meter) {
    if (!meter.datastream().isEmpty()) {
      return Optional.of(meter.datastream());
    }
    return Optional.of(meter.datastreamOrColumn()).filter(streams::isAnnotated);
  }

  /** Reads and judges until the measurement is final. A source that fails holds it. */
  void complete(Inquiry inquiry, String id) {
    try {
      if (!inquiry.source.meter().datastream().isEmpty()) {
        inquiry.storedIn(streams.get(id).unit());
      }
      while (!inquiry.wanted().isEmpty()) {
        for (TimeRange range : inquiry.wanted()) {
          streams
              .read(DatastreamRead.of(id, range))
              .forEach(points -> inquiry.add(Reads.of(points.toBatch())));
        }
        inquiry.judge(rules);
      }
      inquiry.annotations = streams.annotationsOf(id, inquiry.counted());
    } catch (StorageException e) {
      throw e;
    } catch (CisternException e) {
      inquiry.fail(Hold.Code.UNREADABLE, e);
    }
  }

  Set<String> sensorsBehind(Meter meter) {
    if (meter.datastream().isEmpty()) {
      return Set.of();
    }
    try {
      return streams.containersOf(meter.datastream()).stream()
          .filter(name -> Names.fold(name).startsWith(Names.fold(Sensors.PREFIX)))
          .map(name -> Sensors.key(Sensors.idOf(name)))
          .collect(Collectors.toSet());
    } catch (NotFoundException e) {
      return Set.of();
    }
  }

  @Override
  public void close() {
    streams.close();
  }
}
