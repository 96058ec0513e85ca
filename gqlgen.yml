# Resolvers are written by hand, one file a subject, so no resolver section is given.
schema: schema.graphql
exec:
  package: gql
  layout: single-file
  filename: graph/gql/exec.gen.go
  # How many items of one list resolve at once. Without it, each gets a goroutine.
  worker_limit: 32
model:
  package: gql
  filename: graph/gql/types.gen.go

# graph/limits.go prices a query; gqlgen's own measure ignores the size of lists.
omit_complexity: true
omit_gqlgen_version_in_file_notice: true
omit_root_models: true
skip_mod_tidy: true
skip_validation: true

models:
  Date: { model: github.com/dogear/dogear/graph/scalar.Date }
  Int64: { model: github.com/99designs/gqlgen/graphql.Int64 }
  # The default Float keeps its field's context, and so the whole report, until the response is written.
  Float: { model: github.com/99designs/gqlgen/graphql.Float }
  DateRange: { model: github.com/dogear/dogear/internal/calendar.Range }
  PageInfo: { model: github.com/dogear/dogear/internal/listing.PageInfo }
  LabelCount: { model: github.com/dogear/dogear/internal/listing.LabelCount }

  Role: { model: github.com/dogear/dogear/internal/workspace/account.Role }
  User:
    model: github.com/dogear/dogear/internal/workspace/account.User
    fields: { role: { fieldName: ReleasedRole }, fullRole: { fieldName: Role } }
  UpdateUserInput: { model: github.com/dogear/dogear/internal/workspace/account.UserChange }
  ApiToken:
    model: github.com/dogear/dogear/internal/workspace/account.Token
    fields: { role: { fieldName: ReleasedRole }, fullRole: { fieldName: Role } }
  NewApiToken: { model: github.com/dogear/dogear/internal/workspace/account.NewToken }

  Invitation: { model: github.com/dogear/dogear/internal/workspace/invitation.Invitation }

  SharedLink: { model: github.com/dogear/dogear/internal/team/sharedlink.Link }
  HeldLink: { model: github.com/dogear/dogear/internal/team/sharedlink.Link }
  NewSharedLink: { model: github.com/dogear/dogear/internal/team/sharedlink.New }
  BriefPeriod: { model: github.com/dogear/dogear/internal/team/brief.Period }
  Brief: { model: github.com/dogear/dogear/internal/team/brief.Brief }
  BriefFigure: { model: github.com/dogear/dogear/internal/team/message.Figure }
  BriefSection: { model: github.com/dogear/dogear/internal/team/message.Section }
  BriefRow: { model: github.com/dogear/dogear/internal/team/message.Row }
  BriefValue: { model: github.com/dogear/dogear/internal/team/message.Value }
  SubscriptionKind: { model: github.com/dogear/dogear/internal/team/subscription.Kind }
  SubscriptionChannel: { model: github.com/dogear/dogear/internal/team/subscription.Channel }
  MessageSubscription: { model: github.com/dogear/dogear/internal/team/subscription.Subscription }
  NewSubscription: { model: github.com/dogear/dogear/internal/team/subscription.New }

  Site: { model: github.com/dogear/dogear/internal/workspace/site.Site }
  SiteMode: { model: github.com/dogear/dogear/internal/workspace/site.Mode }
  PathMatch: { model: github.com/dogear/dogear/internal/classify/content.Match }
  ContentRule: { model: github.com/dogear/dogear/internal/classify/content.Rule }
  ContentRuleInput: { model: github.com/dogear/dogear/internal/classify/content.Rule }

  Condition: { model: github.com/dogear/dogear/internal/engagement/explore.Condition }
  SavedCondition: { model: github.com/dogear/dogear/internal/engagement/explore.Condition }
  Segment: { model: github.com/dogear/dogear/internal/engagement/saved.Segment }
  UpdateSegmentInput: { model: github.com/dogear/dogear/internal/engagement/saved.SegmentChange }
  SavedFunnel: { model: github.com/dogear/dogear/internal/engagement/saved.Funnel }
  SavedStep: { model: github.com/dogear/dogear/internal/engagement/explore.Step }
  UpdateFunnelInput: { model: github.com/dogear/dogear/internal/engagement/saved.FunnelChange }
  Operator: { model: github.com/dogear/dogear/internal/engagement/explore.Operator }
  Scope: { model: github.com/dogear/dogear/internal/engagement/explore.Scope }
  ExploreOrder: { model: github.com/dogear/dogear/internal/engagement/explore.Order }
  DimensionInfo: { model: github.com/dogear/dogear/internal/engagement/explore.Dimension }
  DimensionKind: { model: github.com/dogear/dogear/internal/engagement/explore.Kind }
  MetricInfo: { model: github.com/dogear/dogear/internal/engagement/explore.Metric }
  MetricUnit: { model: github.com/dogear/dogear/internal/engagement/explore.Unit }
  Exploration: { model: github.com/dogear/dogear/internal/engagement/report.Exploration }
  ExploreRow: { model: github.com/dogear/dogear/internal/engagement/report.ExploreRow }
  # By name, so that a metric of the registry needs no Go field.
  ExploreMetrics: { model: "map[string]interface{}" }

  Import: { model: github.com/dogear/dogear/internal/engagement/history.Import }
  ImportState: { model: github.com/dogear/dogear/internal/engagement/history.State }
  ImportFormat: { model: github.com/dogear/dogear/internal/engagement/history.Format }
  ImportedDays: { model: github.com/dogear/dogear/internal/engagement/explore.Imported }

  Goal: { model: github.com/dogear/dogear/internal/engagement/explore.GoalRule }
  UpdateGoalInput: { model: github.com/dogear/dogear/internal/engagement/goal.Change }
  FunnelStep: { model: github.com/dogear/dogear/internal/engagement/explore.Step }
  Funnel: { model: github.com/dogear/dogear/internal/engagement/report.Funnel }
  FunnelStepResult: { model: github.com/dogear/dogear/internal/engagement/report.FunnelStep }
  FunnelGroup: { model: github.com/dogear/dogear/internal/engagement/report.FunnelGroup }
  CreditModel: { model: github.com/dogear/dogear/internal/engagement/explore.Model }
  Influence: { model: github.com/dogear/dogear/internal/engagement/report.Influence }
  InfluenceRow: { model: github.com/dogear/dogear/internal/engagement/report.InfluenceRow }

  Post: { model: github.com/dogear/dogear/internal/engagement/explore.Post }
  PostGroupOrder: { model: github.com/dogear/dogear/internal/engagement/editorial.GroupOrder }
  PostGroups: { model: github.com/dogear/dogear/internal/engagement/report.PostGroups }
  PostGroup: { model: github.com/dogear/dogear/internal/engagement/editorial.Group }
  PostFigures: { model: github.com/dogear/dogear/internal/engagement/editorial.PostFigures }
  NewPosts: { model: github.com/dogear/dogear/internal/engagement/report.NewPosts }
  NewPost: { model: github.com/dogear/dogear/internal/engagement/editorial.NewPost }
  PostByAge: { model: github.com/dogear/dogear/internal/engagement/report.PostByAge }
  PostGap: { model: github.com/dogear/dogear/internal/engagement/editorial.Gap }
  PostAtAge: { model: github.com/dogear/dogear/internal/engagement/editorial.AtAge }
  AgainstPeers: { model: github.com/dogear/dogear/internal/engagement/editorial.Compared }
  PeerStanding: { model: github.com/dogear/dogear/internal/engagement/editorial.Standing }
  FadingPosts: { model: github.com/dogear/dogear/internal/engagement/report.FadingPosts }
  FadingPost: { model: github.com/dogear/dogear/internal/engagement/editorial.FadingPost }
  RightNow:
    model: github.com/dogear/dogear/internal/engagement/report.RightNow
    fields: { sources: { resolver: true }, surges: { resolver: true } }
  MinuteViews: { model: github.com/dogear/dogear/internal/engagement/editorial.Minute }
  Surge:
    model: github.com/dogear/dogear/internal/engagement/editorial.Surge
    fields: { sources: { resolver: true } }
  TodayViews: { model: github.com/dogear/dogear/internal/engagement/editorial.Today }
  HourViews: { model: github.com/dogear/dogear/internal/engagement/editorial.Hour }

  ContentOrder: { model: github.com/dogear/dogear/internal/engagement/report.ContentOrder }
  ContentReport: { model: github.com/dogear/dogear/internal/engagement/report.Content }
  ContentRow: { model: github.com/dogear/dogear/internal/engagement/report.ContentRow }
  ContentDay: { model: github.com/dogear/dogear/internal/engagement/report.ContentDay }
  ContentMetrics: { model: github.com/dogear/dogear/internal/classify/content.Metrics }
  AudienceFilter: { model: github.com/dogear/dogear/internal/engagement/report.Filter }
  PreviousPeriod: { model: github.com/dogear/dogear/internal/engagement/report.PreviousPeriod }
  EngagedBand: { model: github.com/dogear/dogear/internal/classify/content.Band }
  Dimension: { model: github.com/dogear/dogear/internal/classify/content.Dimension }
  Breakdown: { model: github.com/dogear/dogear/internal/engagement/report.Breakdown }
  LiveReport:
    model: github.com/dogear/dogear/internal/engagement/report.Live
    fields: { pages: { resolver: true } }
  LivePage: { model: github.com/dogear/dogear/internal/engagement/report.LivePage }
  TakenForBots: { model: github.com/dogear/dogear/internal/engagement/report.TakenForBots }
  BotSender: { model: github.com/dogear/dogear/internal/engagement/report.BotSender }
  Refusal: { model: github.com/dogear/dogear/internal/collect/refusal.Refusal }

  TrackedLink: { model: github.com/dogear/dogear/internal/engagement/ingest.Link }
  ShareOrder: { model: github.com/dogear/dogear/internal/engagement/sharegraph.Order }
  ReferralReport: { model: github.com/dogear/dogear/internal/engagement/report.Referrals }
  ShareNode:
    model: github.com/dogear/dogear/internal/engagement/report.ShareNode
    fields: { children: { resolver: true } }
  ChainLink: { model: github.com/dogear/dogear/internal/engagement/report.Share }

  ConversionReport:
    model: github.com/dogear/dogear/internal/engagement/report.Conversions
    fields:
      byGoal: { resolver: true }
      byLandingPage: { resolver: true }
      byContentType: { resolver: true }
      byCampaign: { resolver: true }
  ChannelCount: { model: github.com/dogear/dogear/internal/engagement/report.ChannelCount }
  CampaignConversions: { model: github.com/dogear/dogear/internal/engagement/report.CampaignRow }
  Conversion:
    model: github.com/dogear/dogear/internal/engagement/report.Conversion
    fields: { personId: { resolver: true }, accountId: { resolver: true } }

  Channel: { model: github.com/dogear/dogear/internal/classify/arrival.Channel }
  ArrivalReport:
    model: github.com/dogear/dogear/internal/engagement/report.Arrivals
    fields: { campaigns: { resolver: true } }
  ChannelRow:
    model: github.com/dogear/dogear/internal/engagement/report.ChannelRow
    fields: { sources: { resolver: true } }
  CampaignRow:
    model: github.com/dogear/dogear/internal/engagement/report.CampaignRow
    fields: { sessions: { fieldName: Count } }

  AppReport: { model: github.com/dogear/dogear/internal/app/store.Activity }
  AppDay: { model: github.com/dogear/dogear/internal/app/store.Day }
  AppBreakdownRow: { model: github.com/dogear/dogear/internal/app/store.Figures }
  AppLengthBand: { model: github.com/dogear/dogear/internal/app/tally.Band }
  AppQuarantine: { model: github.com/dogear/dogear/internal/app/store.Quarantine }
  AppQuarantinedItem: { model: github.com/dogear/dogear/internal/app/store.QuarantinedItem }
  AppReplay: { model: github.com/dogear/dogear/internal/app/store.Replay }

  CrawlerReport:
    model: github.com/dogear/dogear/internal/engagement/report.Crawlers
    fields: { agents: { resolver: true } }
  CrawlerRow: { model: github.com/dogear/dogear/internal/engagement/report.CrawlerRow }
  CrawlerAgent: { model: github.com/dogear/dogear/internal/engagement/report.CrawlerAgent }

  ErasureKind: { model: github.com/dogear/dogear/internal/workspace/erasure.Kind }
  Erasure: { model: github.com/dogear/dogear/internal/workspace/erasure.Erasure }
  ErasurePreview:
    model: github.com/dogear/dogear/internal/workspace/erasure.Preview
    fields: { firstAt: { fieldName: First }, lastAt: { fieldName: Last } }
  MirrorHealth: { model: github.com/dogear/dogear/internal/engagement/mirror.Health }
  RedisHealth: { model: github.com/dogear/dogear/internal/aggregate.Health }
  KafkaHealth: { model: github.com/dogear/dogear/internal/app/kafka.Health }
  ClickHouseHealth: { model: github.com/dogear/dogear/internal/engagement/placement.Health }

  AggregateLimits: { model: github.com/dogear/dogear/internal/aggregate.Limits }
  AggregateReport: { model: github.com/dogear/dogear/internal/aggregate.Report }
  AggregateTotals: { model: github.com/dogear/dogear/internal/aggregate.Totals }
  AggregateDay: { model: github.com/dogear/dogear/internal/aggregate.Day }
