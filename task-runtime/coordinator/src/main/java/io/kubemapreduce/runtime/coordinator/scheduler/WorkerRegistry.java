package io.kubemapreduce.runtime.coordinator.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.kubemapreduce.runtime.model.id.Role;
import io.kubemapreduce.runtime.model.protocol.WorkerId;
import io.kubemapreduce.runtime.model.sync.WorkerRequest;
import io.kubemapreduce.runtime.model.sync.WorkerView;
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
final class WorkerRegistry {
  /** Keeps an answer to the operator within its limit. The rest are asked for once these exist. */
  private static final int MAX_STARTS_AT_ONCE = 1_000;

  private final int epoch;
  private final Map<Role, Map<String, WorkerState>> seats =
      Map.of(Role.MAP, new LinkedHashMap<>(), Role.REDUCE, new LinkedHashMap<>());
  private final Set<String> dismissed = new HashSet<>();
  private final Set<String> adopted = new HashSet<>();
  private List<WorkerView> reported = List.of();
  private @Nullable WorkerLocations locations;
  private int hired;
  private List<String> avoided = List.of();

  /** A worker that has ended or vanished without being told to. */
  record Departure(WorkerState seat, @Nullable String crash) {}

  WorkerRegistry(int epoch) {
    this.epoch = epoch;
  }

  /** Takes in the operator's report. The workers that it returns are no longer in the workers. */
  List<Departure> observe(List<WorkerView> workers) {
    reported = workers;
    locations = null;
    Map<String, WorkerView> byName =
        workers.stream().collect(Collectors.toMap(WorkerView::name, view -> view));
    List<Departure> departures = new ArrayList<>();
    for (WorkerState seat : all()) {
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
  Optional<WorkerState> contact(WorkerId worker, long nowMillis) {
    Optional<WorkerState> found =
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
            locations = null;
          }
          seat.heardMillis = nowMillis;
        });
    return found;
  }

  void hire(
      Role role, @Nullable String node, @Nullable String zone, boolean pinned, long nowMillis) {
    String name = role.label() + "-" + epoch + "-" + hired++;
    byName(role)
        .put(
            name,
            new WorkerState(new WorkerRequest(name, role, node, zone, pinned, avoided), nowMillis));
    locations = null;
  }

  /** Takes on a worker that nobody asked for, if it is there and has not been dealt with. */
  void adopt(WorkerRequest request, List<WorkerView> workers, long nowMillis) {
    if (workers.stream().anyMatch(view -> view.name().equals(request.name()))
        && adopted.add(request.name())) {
      byName(request.role()).put(request.name(), new WorkerState(request, nowMillis));
    }
  }

  /** Steers the workers hired from now on away from these nodes. */
  void avoid(List<String> nodes) {
    avoided = nodes;
  }

  /** Lets a worker exit by itself, so that its pod stays for its logs. */
  void dismiss(WorkerState seat) {
    remove(seat);
    dismissed.add(seat.name());
  }

  /** Has a worker's pod deleted, unless it has ended already. */
  void remove(WorkerState seat) {
    byName(seat.role()).remove(seat.name());
    locations = null;
  }

  int size(Role role) {
    return byName(role).size();
  }

  List<WorkerState> of(Role role) {
    return List.copyOf(byName(role).values());
  }

  List<WorkerState> all() {
    return Stream.concat(byName(Role.MAP).values().stream(), byName(Role.REDUCE).values().stream())
        .toList();
  }

  /** Returns where the map workers are. */
  WorkerLocations locations(NodeHealth nodes) {
    if (locations == null) {
      locations = new WorkerLocations(byName(Role.MAP).values(), nodes);
    }
    return locations;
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

  private Map<String, WorkerState> byName(Role role) {
    return requireNonNull(seats.get(role));
  }
}
