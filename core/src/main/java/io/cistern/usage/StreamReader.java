package io.cistern.usage;

import io.cistern.CisternException;
import io.cistern.NotFoundException;
import io.cistern.StorageException;
import io.cistern.TimeRange;
import io.cistern.account.Meter;
import io.cistern.account.Sensors;
import io.cistern.container.Names;
import io.cistern.container.Store;
import io.cistern.datastream.Datastream;
import io.cistern.datastream.DatastreamRead;
import io.cistern.datastream.Datastreams;
import io.cistern.unit.Volumes;
import java.math.BigDecimal;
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

  /** Reads and judges until the measurement is final. A source that fails is its problem. */
  void complete(Inquiry inquiry, String id) {
    try {
      inquiry.litersPerUnit = litersPerUnit(inquiry.source.meter(), streams.get(id));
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
      inquiry.fail(String.valueOf(e.getMessage()));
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

  private static BigDecimal litersPerUnit(Meter meter, Datastream stream) {
    if (stream.unit().isEmpty()) {
      return meter.litersPerUnit();
    }
    Optional<BigDecimal> own = Volumes.find(stream.unit()).map(meter.multiplier()::multiply);
    if (meter.unit().isEmpty()
        ? own.isEmpty()
        : own.filter(liters -> liters.compareTo(meter.litersPerUnit()) != 0).isPresent()) {
      throw new CisternException(
          "its datastream %s is in %s, and the meter in %s. Make their units agree"
              .formatted(stream.id(), stream.unit(), meter.unit().isEmpty() ? "L" : meter.unit()));
    }
    return own.orElseGet(meter::litersPerUnit);
  }
}
