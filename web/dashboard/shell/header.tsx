import { post, signedOut } from "../api/client.ts";
import { useAction } from "../parts/action.ts";
import { Badge, href, Icon, Link, Popover, siteHref, words } from "../parts/index.ts";
import { Brand } from "./brand.tsx";
import { ThemeSwitch } from "./theme.tsx";
import { type Site, useWorkspace } from "./workspace.ts";

export interface TabLink {
  label: string;
  href: string;
  current: boolean;
}

export function Header({ site, tabs }: { site?: Site; tabs: TabLink[] }) {
  const { link } = useWorkspace().me;
  return (
    <header class="top">
      <div class="top-row">
        <Link
          class={site ? "brand beside-site" : "brand"}
          href={href("/")}
          aria-label={link ? "Dogear" : "Dogear: all sites"}
        >
          <Brand />
        </Link>
        {site && (link ? <strong class="clip shared-site">{site.slug}</strong> : <SiteMenu site={site} />)}
        {tabs.length > 0 && (
          <nav class="tabs" aria-label="Views">
            {tabs.map((tab) => (
              <Link key={tab.label} href={tab.href} aria-current={tab.current && "page"}>
                {tab.label}
              </Link>
            ))}
          </nav>
        )}
        {link ? <LinkMenu name={link.name} /> : <AccountMenu />}
      </div>
    </header>
  );
}

function SiteMenu({ site }: { site: Site }) {
  const { sites, admin } = useWorkspace();
  const button = (
    <>
      <span class="clip">{site.slug}</span> {site.isDemo && <Badge>Generated traffic</Badge>}
      <Icon name="chevron" />
    </>
  );
  return (
    <Popover
      class="button quiet site-menu"
      label={`Site: ${site.slug}${site.isDemo ? " Generated traffic" : ""}`}
      button={button}
    >
      {sites.map(({ slug }) => (
        <Link key={slug} class="option" href={siteHref(slug)} aria-current={slug === site.slug}>
          {slug}
        </Link>
      ))}
      <hr />
      <Link class="option" href={href("/")}>
        All sites
      </Link>
      {admin && (
        <Link class="option" href={href("/add-site")}>
          Add a site
        </Link>
      )}
    </Popover>
  );
}

function LinkMenu({ name }: { name: string }) {
  return (
    <Popover class="button account" label="Shared link" align="end" button={<Icon name="link" />}>
      <p class="who">
        <strong>{name}</strong>
        <span class="note">A shared link, which can only read</span>
      </p>
      <hr />
      <ThemeSwitch />
    </Popover>
  );
}

function AccountMenu() {
  const { me, admin } = useWorkspace();
  const { error, run } = useAction();
  const signOut = async () => {
    await post("/api/auth/sign-out", {});
    signedOut.set(true);
  };
  return (
    <Popover class="button account" label="Account" align="end" button={<Icon name="user" />}>
      <p class="who">
        <strong>{me.email ?? "API token"}</strong>
        <span class="note">{words(me.fullRole)}</span>
      </p>
      <hr />
      <Link class="option" href={href("/settings/account")}>
        Your account
      </Link>
      {admin && (
        <Link class="option" href={href("/settings/users")}>
          Users, tokens and stores
        </Link>
      )}
      <a class="option" href={href("/graphiql")}>
        Explore the API <Icon name="out" />
      </a>
      <hr />
      <ThemeSwitch />
      <hr />
      <button type="button" class="option" onClick={() => run(signOut)}>
        Sign out
      </button>
      {error && (
        <p class="who problem" role="alert">
          {error}
        </p>
      )}
    </Popover>
  );
}
