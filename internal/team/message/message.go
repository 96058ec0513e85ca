// Package message owns what a brief or an alert is made of, and how it is written for mail and for Slack.
// Every string of a Message is plain text, and most may hold a stranger's: a title, a path, a source.
package message

// Message is a brief or an alert. Its JSON is what a webhook gets.
type Message struct {
	// Title says what it is, and Subtitle of which site and days.
	Title    string `json:"title"`
	Subtitle string `json:"subtitle"`
	// Subject is one line for an inbox or a notification.
	Subject string `json:"subject"`
	// URL opens it in the dashboard.
	URL      string     `json:"url"`
	Summary  []string   `json:"summary"`
	Figures  []*Figure  `json:"figures"`
	Sections []*Section `json:"sections"`
}

// Figure is one of the totals.
type Figure struct {
	// Name is that of a metric.
	Name  string  `json:"name"`
	Label string  `json:"label"`
	Value float64 `json:"value"`
	// Previous is nil if the period before cannot be compared.
	Previous *float64 `json:"previous"`
	Text     string   `json:"text"`
	// Change is in words if it is more than chance, and otherwise gives Previous.
	Change string `json:"change"`
}

// Section is one list.
type Section struct {
	// Name is for programs.
	Name  string `json:"name"`
	Title string `json:"title"`
	Note  string `json:"note"`
	Rows  []*Row `json:"rows"`
}

// Row is a page, a source or a goal, with a sentence on it.
type Row struct {
	Label string `json:"label"`
	// Key is a page's path, or another value of a dimension. Host is set where it tells pages apart.
	Key  string `json:"key"`
	Host string `json:"host"`
	// URL is empty unless it is a page on one of the site's own origins.
	URL  string `json:"url"`
	Text string `json:"text"`
	// Values has the numbers in Text.
	Values []*Value `json:"values"`
}

// Value is a number by its name in the API.
type Value struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}
