package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

func (a *app) accessCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "access",
		Short: "Manage the tokens that may use a server",
		Long: "Manage accounts and their tokens. From the first one on, a server needs a token from\n" +
			"everyone but those who can enter the database's directory.",
		Args: cobra.NoArgs,
		RunE: a.withAccess(mustExist, a.listAccounts),
	}
	cmd.AddCommand(a.addAccountCommand(),
		&cobra.Command{Use: "list", Short: "Show the accounts", Args: cobra.NoArgs, RunE: cmd.RunE},
		&cobra.Command{
			Use: "rotate NAME", Short: "Replace an account's token, and print the new one", Args: textArgs(cobra.ExactArgs(1)),
			RunE: a.withAccess(mustExist, func(ctx context.Context, client throngv1.AccessServiceClient, args []string) error {
				reply, err := client.RotateToken(ctx, &throngv1.RotateTokenRequest{Name: args[0]})
				if err != nil {
					return err
				}
				return a.printToken(reply.GetToken())
			}),
		},
		&cobra.Command{
			Use: "revoke NAME", Short: "Delete an account", Args: textArgs(cobra.ExactArgs(1)),
			RunE: a.withAccess(mustExist, func(ctx context.Context, client throngv1.AccessServiceClient, args []string) error {
				_, err := client.RevokeAccount(ctx, &throngv1.RevokeAccountRequest{Name: args[0]})
				return err
			}),
		})
	return cmd
}

func (a *app) withAccess(create ifMissing, run func(context.Context, throngv1.AccessServiceClient, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		conn, err := a.conn(cmd.Context(), create)
		if err != nil {
			return err
		}
		return run(cmd.Context(), throngv1.NewAccessServiceClient(conn), args)
	}
}

func (a *app) addAccountCommand() *cobra.Command {
	var rights []string
	request := &throngv1.AddAccountRequest{}
	cmd := &cobra.Command{
		Use:     "add NAME --rights RIGHT,... [--names PATTERN,...]",
		Short:   "Make an account, and print its token",
		Example: "  throng access add mailer --rights read --names 'shop:*,unsubscribed'",
		Args:    textArgs(cobra.ExactArgs(1)),
		PreRunE: func(*cobra.Command, []string) error {
			for _, word := range rights {
				right := throngv1.Right_value["RIGHT_"+strings.ToUpper(word)]
				if right == 0 {
					return fmt.Errorf("%.80q is not a right: use count, read, write or admin", word)
				}
				request.Rights = append(request.Rights, throngv1.Right(right))
			}
			return checkText(request.Names...)
		},
		RunE: a.withAccess(mayCreate, func(ctx context.Context, client throngv1.AccessServiceClient, args []string) error {
			request.Name = args[0]
			reply, err := client.AddAccount(ctx, request)
			if err != nil {
				return err
			}
			return a.printToken(reply.GetToken())
		}),
	}
	cmd.Flags().StringSliceVar(&rights, "rights", nil, "its `rights`: count, read (IDs and values), write or admin")
	cmd.Flags().StringSliceVar(&request.Names, "names", nil, "`patterns` for the only names that it may use, such as 'shop:*'")
	_ = cmd.MarkFlagRequired("rights") // fails only for a flag that does not exist
	return cmd
}

func (a *app) printToken(token string) error {
	if a.json {
		return a.printJSON(map[string]string{"token": token})
	}
	if isTerminal(a.stdout) {
		a.notef("Keep this token now, since it cannot be shown again:")
	}
	_, err := fmt.Fprintln(a.stdout, token)
	return err
}

type listedAccount struct {
	Name     string   `json:"name"`
	Rights   []string `json:"rights"`
	Names    []string `json:"names"`
	Created  string   `json:"created"`
	Disabled bool     `json:"disabled"`
}

func (a *app) listAccounts(ctx context.Context, client throngv1.AccessServiceClient, _ []string) error {
	accounts := []listedAccount{}
	for request, more := new(throngv1.ListAccountsRequest), true; more; {
		page, err := client.ListAccounts(ctx, request)
		if err != nil {
			return err
		}
		for _, info := range page.GetAccounts() {
			account := listedAccount{info.GetName(), []string{}, info.GetNames(), info.GetCreated(), info.GetDisabled()}
			for _, right := range info.GetRights() {
				account.Rights = append(account.Rights, enumWord(right))
			}
			if len(account.Names) == 0 {
				account.Names = []string{"*"}
			}
			accounts, request.After = append(accounts, account), account.Name
		}
		more = len(page.GetAccounts()) > 0
	}
	if a.json {
		return a.printJSON(map[string][]listedAccount{"accounts": accounts})
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tRIGHTS\tNAMES\tCREATED")
	for _, account := range accounts {
		rights := strings.Join(account.Rights, ",")
		if account.Disabled {
			rights += " (disabled)"
		}
		fmt.Fprintln(table, printable(strings.Join([]string{account.Name, rights, strings.Join(account.Names, ","), account.Created}, "\t")))
	}
	return table.Flush()
}
