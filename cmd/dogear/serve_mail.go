package main

import (
	"errors"
	"strings"

	"github.com/dogear/dogear/internal/mail"
)

type mailSettings struct {
	SMTPURL  string `env:"DOGEAR_SMTP_URL" name:"smtp-url" placeholder:"URL" help:"The mail server, as in smtp://USER:PASSWORD@HOST:587. Without it, no mail is sent."`
	MailFrom string `env:"DOGEAR_MAIL_FROM" placeholder:"ADDRESS" help:"Whom mail is from, as in Dogear <stats@example.com>."`
}

// sender returns nil where there is no mail server.
func (s mailSettings) sender() (sender *mail.Sender, err error) {
	url := strings.TrimSpace(s.SMTPURL)
	if url == "" {
		if s.MailFrom != "" {
			err = badSetting("DOGEAR_MAIL_FROM", errors.New("needs DOGEAR_SMTP_URL"))
		}
		return nil, err
	}
	server, err := mail.ParseServer(url)
	if err != nil {
		return nil, badSetting("DOGEAR_SMTP_URL", err)
	}
	if sender, err = mail.NewSender(server, s.MailFrom); err != nil {
		return nil, badSetting("DOGEAR_MAIL_FROM", err)
	}
	return sender, nil
}
