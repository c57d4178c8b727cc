package debugging;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.LocalVariable;
import com.sun.jdi.StackFrame;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.LocatableEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import com.sun.jdi.request.StepRequest;
import java.util.Map;

/**
 * A Java debugger. It starts hosts.Strains with the given JVM flags, stops in afterwards(), and
 * prints the line and the variables at each of a few steps, and then the program's output.
 */
public final class Stepper {
    private static int steps;

    private Stepper() {}

    public static void main(String[] flags) throws Exception {
        LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
        Map<String, Connector.Argument> settings = connector.defaultArguments();
        settings.get("options").setValue('"' + String.join("\" \"", flags) + '"');
        settings.get("main").setValue("hosts.Strains everyday");
        VirtualMachine jvm = connector.launch(settings);
        ClassPrepareRequest loading = jvm.eventRequestManager().createClassPrepareRequest();
        loading.addClassFilter("hosts.Strains");
        loading.enable();
        while (true) {
            EventSet events = jvm.eventQueue().remove();
            if (events.stream().anyMatch(event -> event instanceof VMDisconnectEvent))
                break;
            for (Event event : events)
                handle(jvm.eventRequestManager(), event);
            events.resume();
        }
        jvm.process().getInputStream().transferTo(System.out);
        jvm.process().getErrorStream().transferTo(System.err);
        System.exit(jvm.process().waitFor());
    }

    private static void handle(EventRequestManager requests, Event event) throws Exception {
        if (event instanceof ClassPrepareEvent loaded) {
            var method = loaded.referenceType().methodsByName("afterwards").get(0);
            requests.createBreakpointRequest(method.allLineLocations().get(0)).enable();
        }
        if (!(event instanceof LocatableEvent stop))
            return;
        StackFrame frame = stop.thread().frame(0);
        System.out.print(frame.location());
        for (LocalVariable variable : frame.visibleVariables())
            System.out.print(" " + variable.name() + "=" + frame.getValue(variable));
        System.out.println();
        if (event instanceof BreakpointEvent) {
            StepRequest step = requests.createStepRequest(stop.thread(), StepRequest.STEP_LINE,
                                                          StepRequest.STEP_INTO);
            step.addClassExclusionFilter("java.*");
            step.enable();
        }
        if (event instanceof BreakpointEvent || ++steps == 8)
            requests.deleteEventRequest(event.request());
    }
}
