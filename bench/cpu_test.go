package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/testkit/storetest"
)

// clockTick is the unit in which Linux gives CPU time.
const clockTick = 10 * time.Millisecond

// cpuMeter starts to count, and returns a function that gives the microseconds since then: of the whole
// machine, of the server, and of the load generator. The rest of the machine's are the databases'.
func cpuMeter(b *testing.B, serverPID int) (spent func() (machine, server, generator float64)) {
	machineThen, serverThen, generatorThen := machineCPU(b), processCPU(b, serverPID), processCPU(b, os.Getpid())
	return func() (machine, server, generator float64) {
		return float64((machineCPU(b) - machineThen).Microseconds()), float64((processCPU(b, serverPID) - serverThen).Microseconds()),
			float64((processCPU(b, os.Getpid()) - generatorThen).Microseconds())
	}
}

func machineCPU(b *testing.B) time.Duration {
	var user, nice, system, idle, waiting, interrupts, soft time.Duration
	stat, err := os.ReadFile("/proc/stat")
	if err == nil {
		_, err = fmt.Sscanf(string(stat), "cpu %d %d %d %d %d %d %d", &user, &nice, &system, &idle, &waiting, &interrupts, &soft)
	}
	if err != nil {
		b.Skipf("the machine's CPU time can be read only on Linux: %v", err)
	}
	return (user + nice + system + interrupts + soft) * clockTick
}

func processCPU(b *testing.B, pid int) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	storetest.Must(b, err)
	// They are the 14th and 15th fields. The second is a name in brackets, which may hold spaces.
	fields := strings.Fields(string(stat)[strings.LastIndexByte(string(stat), ')')+1:])
	var user, system time.Duration
	_, err = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	storetest.Must(b, err)
	return (user + system) * clockTick
}
