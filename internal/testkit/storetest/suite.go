package storetest

import (
	"cmp"
	"testing"

	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// suite is what every store must pass. Each test has a Subject of its own.
var suite = map[string]func(*testing.T, *Subject){
	"AReplicaTakesTheSitesAndTheFrozenDays":             testAReplicaTakesTheSitesAndTheFrozenDays,
	"ARetryIsStoredOnceWhateverItsClock":                testARetryIsStoredOnceWhateverItsClock,
	"TheLogGivesBackWhatItTook":                         testTheLogGivesBackWhatItTook,
	"ReportsEqualABruteForceCount":                      testReportsEqualABruteForceCount,
	"FiltersAndBreakdownsEqualABruteForceCount":         testFiltersAndBreakdownsEqualABruteForceCount,
	"ExploreEqualsABruteForceCount":                     testExploreEqualsABruteForceCount,
	"TheEditorsViewsEqualABruteForceCount":              testTheEditorsViewsEqualABruteForceCount,
	"ADeletedSiteLeavesNothingAndTakesNothing":          testADeletedSiteLeavesNothingAndTakesNothing,
	"AnErasedVisitorIsInNoTableAndNoReport":             testAnErasedVisitorIsInNoTableAndNoReport,
	"ErasingAPersonTakesEveryVisitorWhoCarriedTheirID":  testErasingAPersonTakesEveryVisitorWhoCarriedTheirID,
	"AnErasedPersonIsRefusedUnderANewVisitor":           testAnErasedPersonIsRefusedUnderANewVisitor,
	"CreditStaysAsItWasPastTheHorizon":                  testCreditStaysAsItWasPastTheHorizon,
	"StoredCreditFollowsErasuresAndNewGoals":            testStoredCreditFollowsErasuresAndNewGoals,
	"PageFactsAndPropertiesAreErasedAndExpire":          testPageFactsAndPropertiesAreErasedAndExpire,
	"DayTotalsKeepWhatTheirDaysAnswered":                testDayTotalsKeepWhatTheirDaysAnswered,
	"HistoryRefusesWhatItCannotGiveAndNamesTheFirstDay": testHistoryRefusesWhatItCannotGiveAndNamesTheFirstDay,
}

// races are the part of it that forces two pieces of work to meet.
var races = map[string]func(*testing.T, *Subject){
	"TwoTriesAtOnceAreStoredOnce":                   testTwoTriesAtOnceAreStoredOnce,
	"AMarkMadeDuringARollupSurvivesIt":              testAMarkMadeDuringARollupSurvivesIt,
	"AMarkCommittedAfterARollupSurvivesIt":          testAMarkCommittedAfterARollupSurvivesIt,
	"AnErasureWaitsForAWriteInFlight":               testAnErasureWaitsForAWriteInFlight,
	"AWriteThatWaitedForAnErasureSeesIt":            testAWriteThatWaitedForAnErasureSeesIt,
	"AnErasureWaitsForARollupInFlight":              testAnErasureWaitsForARollupInFlight,
	"ErasingAPersonTakesTheVisitorOfAWriteInFlight": testErasingAPersonTakesTheVisitorOfAWriteInFlight,
	"AWriteThatWaitedForAPersonsErasureSeesIt":      testAWriteThatWaitedForAPersonsErasureSeesIt,
}

// Open returns an empty store for the installation in primary, which has the sites, the erasures, the key and the clock.
type Open func(t *testing.T, primary *Fixture) (store.Parts, Engine)

// Run takes a store through the suite, in parallel. The installations are on server. Each property test tries that many seeds.
func Run(t *testing.T, server pgtest.Server, open Open, usualSeeds int) {
	run(t, server, open, suite, cmp.Or(*seeds, usualSeeds))
	RunRaces(t, server, open)
}

// RunRaces is Run for the forced races alone.
func RunRaces(t *testing.T, server pgtest.Server, open Open) { run(t, server, open, races, 0) }

func run(t *testing.T, server pgtest.Server, open Open, tests map[string]func(*testing.T, *Subject), seeds int) {
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			primary := New(t, server)
			f := NewSubject(t, primary, open)
			f.seeds = seeds
			f.another = func(t *testing.T) *Services {
				second := primary.On(server.Migrated(t))
				parts, _ := open(t, second)
				return second.on(parts)
			}
			test(t, f)
		})
	}
}

// Engine is what the suite needs of a store beyond its interfaces: to force a race, and to search all that it holds.
type Engine interface {
	// Pause makes work wait when it comes to step, until resume is called.
	Pause(t testing.TB, step Step) (resume func())
	// Stall starts work, and returns once that has come to wait, as the waiter of that number.
	// finish waits for the work's end, and fails t if it failed.
	Stall(t testing.TB, waiter int, work func() error) (finish func())
	// ExpectNowhere fails t if the store holds any of texts, as text or as bytes.
	ExpectNowhere(t testing.TB, texts ...string)
	// ExpectNoRowsOf fails t if the store holds anything of a site but its settings.
	ExpectNoRowsOf(t testing.TB, siteID int32)
}

// Step is a point in a store's work at which a race can be lost.
type Step int

// The steps.
const (
	// AppendWrites is after an Append has checked the suppressions and pinned its times, and before it writes events.
	AppendWrites Step = iota
	// AppendCommits is after it has written all.
	AppendCommits
	// RollupWrites is after a RollUp has read the events, and before reports show them.
	RollupWrites
	// SuppressionCommits is after an erasure has written its record and holds off writers.
	SuppressionCommits
)
