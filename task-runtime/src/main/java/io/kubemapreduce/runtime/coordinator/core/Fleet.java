package io.kubemapreduce.runtime.coordinator.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.crds.sync.Role;
import io.kubemapreduce.crds.sync.WorkerRequest;
import io.kubemapreduce.crds.sync.WorkerView;
import io.kubemapreduce.runtime.protocol.WorkerId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's workers: those that it wants, and what the operator says of them. */
final class Fleet {
  /** Keeps an answer to the operator within its limit. The rest are asked for once these exist. */
  private static final int MAX_STARTS_AT_ONCE = 1_000;

  private final int epoch;
  private final Map<Role, Map<String, Seat>> seats =
      Map.of(Role.MAP, new LinkedHashMap<>(), Role.REDUCE, new LinkedHashMap<>());
  private final Set<String> dismissed = new HashSet<>();
  private final Set<String> adopted = new HashSet<>();
  private List<WorkerView> reported = List.of();
  private @Nullable Census census;
  private int hired;
  private List<String> avoided = List.of();

  /** A worker that has ended or vanished without being told to. */
  record Departure(Seat seat, @Nullable String crash) {}

  Fleet(int epoch) {
    this.epoch = epoch;
  }

  /** Takes in the operator's report. The workers that it returns are no longer in the fleet. */
  List<Departure> observe(List<WorkerView> workers) {
    reported = workers;
    census = null;
    Map<String, WorkerView> byName =
        workers.stream().collect(Collectors.toMap(WorkerView::name, view -> view));
    List<Departure> departures = new ArrayList<>();
    for (Seat seat : all()) {
      WorkerView view = byName.get(seat.name());
      if (view == null ? seat.reported != null : view.hasEnded()) {
        remove(seat);
        boolean crashed = view != null && view.state() == WorkerView.State.CRASHED;
        departures.add(
            new Departure(
                seat,
                crashed
                    ? requireNonNullElse(requireNonNull(view).failure(), "its worker crashed")
                    : null));
      } else if (view != null) {
        seat.reported = view.state();
        seat.node = seat.isPresent ? seat.node : view.node();
      }
    }
    return departures;
  }

  /** Notes a worker's call, and returns its seat if it is still wanted. */
  Optional<Seat> contact(WorkerId worker, long nowMillis) {
    Optional<Seat> found =
        seats.values().stream()
            .map(byName -> byName.get(worker.name()))
            .filter(Objects::nonNull)
            .findFirst();
    found.ifPresent(
        seat -> {
          if (!seat.isPresent) {
            seat.isPresent = true;
            seat.node = worker.node();
            seat.nearWorkMillis = nowMillis;
            census = null;
          }
          seat.heardMillis = nowMillis;
        });
    return found;
  }

  void hire(
      Role role, @Nullable String node, @Nullable String zone, boolean pinned, long nowMillis) {
    String name = role.label() + "-" + epoch + "-" + hired++;
    byName(role)
        .put(name, new Seat(new WorkerRequest(name, role, node, zone, pinned, avoided), nowMillis));
    census = null;
  }

  /** Takes on a worker that nobody asked for, if it is there and has not been dealt with. */
  void adopt(WorkerRequest request, List<WorkerView> workers, long nowMillis) {
    if (workers.stream().anyMatch(view -> view.name().equals(request.name()))
        && adopted.add(request.name())) {
      byName(request.role()).put(request.name(), new Seat(request, nowMillis));
    }
  }

  /** Steers the workers hired from now on away from these nodes. */
  void avoid(List<String> nodes) {
    avoided = nodes;
  }

  /** Lets a worker exit by itself, so that its pod stays for its logs. */
  void dismiss(Seat seat) {
    remove(seat);
    dismissed.add(seat.name());
  }

  /** Has a worker's pod deleted, unless it has ended already. */
  void remove(Seat seat) {
    byName(seat.role()).remove(seat.name());
    census = null;
  }

  int size(Role role) {
    return byName(role).size();
  }

  List<Seat> of(Role role) {
    return List.copyOf(byName(role).values());
  }

  List<Seat> all() {
    return Stream.concat(byName(Role.MAP).values().stream(), byName(Role.REDUCE).values().stream())
        .toList();
  }

  /** Returns where the map workers are. */
  Census census(Nodes nodes) {
    if (census == null) {
      census = new Census(byName(Role.MAP).values(), nodes);
    }
    return census;
  }

  List<WorkerRequest> toStart() {
    return all().stream()
        .filter(seat -> seat.reported == null && !seat.isPresent)
        .map(seat -> seat.request)
        .limit(MAX_STARTS_AT_ONCE)
        .toList();
  }

  List<String> toRemove() {
    return reported.stream()
        .filter(view -> !view.hasEnded())
        .map(WorkerView::name)
        .filter(
            name ->
                !dismissed.contains(name)
                    && seats.values().stream().noneMatch(byName -> byName.containsKey(name)))
        .toList();
  }

  private Map<String, Seat> byName(Role role) {
    return requireNonNull(seats.get(role));
  }
}
